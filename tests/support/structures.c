#include "support/structures.h"

enum {
    MOST_RESIDUES = 64
};

static char *records;
static size_t records_size, atom_count;
static FILE *stream;

void put_atom(const char *label, double x, double y, double z) {
    char chain, residue[4], place[8], name[5], element[3], altloc = ' ';
    assert_true(sscanf(label, "%c %3s %7s %4s %2s %c", &chain, residue, place, name, element,
                       &altloc) >= 5);
    char *code;
    long number = strtol(place, &code, 10);
    stream = stream ? stream : open_memstream(&records, &records_size);
    atom_count++;
    fprintf(stream, "ATOM  %5zu %s%-3s%c%3s %c%4ld%c   %8.3f%8.3f%8.3f  1.00%6.2f          %2s\n",
            atom_count % 100000, strlen(name) < 4 ? " " : "", name, altloc, residue, chain, number,
            *code ? *code : ' ', x, y, z, (double)(atom_count % 1000),
            element[0] == '-' ? "" : element);
}

/* The atom after three others, from its bond length, angle and torsion. */
static gesso_vector extend(const gesso_vector last[3], double length, double angle,
                           double torsion) {
    gesso_vector along = gesso_vector_unit(gesso_vector_subtract(last[2], last[1]));
    gesso_vector cis = gesso_vector_across(gesso_vector_subtract(last[0], last[1]), along);
    double out = length * sin(angle * M_PI / 180), turn = torsion * M_PI / 180;
    gesso_vector atom = gesso_vector_add_scaled(last[2], along, -length * cos(angle * M_PI / 180));
    atom = gesso_vector_add_scaled(atom, cis, out * cos(turn));
    return gesso_vector_add_scaled(atom, gesso_vector_cross(along, cis), out * sin(turn));
}

void put_peptide(peptide_desc desc) {
    gesso_vector chain[3 * MOST_RESIDUES + 3] = {{0, 0, 0}, {1.46, 0, 0}, {2.0, 1.42, 0}};
    gesso_vector oxygens[MOST_RESIDUES] = {0};
    for (int i = 0; i < desc.length; i++) {
        gesso_vector *own = chain + 3 * i;
        oxygens[i] = extend(own, 1.23, 121, desc.psi + 180);
        own[3] = extend(own, 1.33, 116, desc.psi);
        own[4] = extend(own + 1, 1.46, 122, 180);
        own[5] = extend(own + 2, 1.52, 111, desc.phi);
    }
    int middle = desc.length / 2;
    gesso_vector side =
        gesso_vector_unit(gesso_vector_subtract(oxygens[middle], chain[3 * middle + 2]));
    static const char *const NAMES[] = {"N N", "CA C", "C C", "O O"};
    for (int i = 0; i < 4 * desc.length; i++) {
        int residue = i / 4, atom = i % 4;
        gesso_vector p = gesso_vector_add_scaled(
            atom == 3 ? oxygens[residue] : chain[3 * residue + atom], side, desc.beside);
        if (residue + 1 != desc.missing_number && (!desc.is_trace || atom == 1)) {
            put_atom(formatted("%c GLY %d %s", desc.chain, residue + 1, NAMES[atom]), p.x, p.y,
                     p.z);
        }
    }
}

gesso_molecule *take_molecule(const char *header) {
    fclose(stream);
    stream = NULL;
    atom_count = 0;
    return load_molecule(write_text("made.pdb", formatted("%s%s", header, (char *)keep(records))));
}
