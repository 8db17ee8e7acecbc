/* Small jobs that between them use most of Gesso, for tests that hold the command's code. */
#ifndef TESTS_WHOLE_JOBS_H
#define TESTS_WHOLE_JOBS_H

#include "command.h"
#include "shader_checks.h"
#include "support/command.h"
#include "support/outputs.h"
#include "support/structures.h"

#include <sys/stat.h>
#include <unistd.h>

/* Arguments with '|' between them. Each job writes out/0.png, and nothing else. */
static const char *const JOBS[] = {
    ("cloud.pdb|--add|chain A and resi 1-9;sticks;red|--add|within 4 of resi 40;ball-and-stick|"
     "--label|resi 3|--legend|--scale-bar|auto|--cut|wedge|--look|illustrative|--spheres|gl"),
    "cloud.pdb|peptide.pdb|--style|cartoon|--color|rainbow|--zoom|1.1|--spheres|cpu",
    ("peptide.pdb|--style|surface|--color|coulomb|--spacing|1|--cavities|filled|--values|values."
     "csv|"
     "--add|resi 2;;values|--add|all;gaussian;element;opacity=0.5;per-chain=on|--no-ao"),
    "mapped.obj|--look|pbr|--effect|blur|--background|transparent",
    "glass.obj|cloud.pdb|--best|--zoom|3|--skybox|sky.hdr",
    "glass.obj|ions.cif.gz|--no-ao|--samples|4",
    "mapped.obj|--shader|own.frag|--set|u_map=quarters.png",
    "quarters.png|--effect|emboss|--ramp|heat",
    "moving.xyz|--frames|1|--align|all|--color|column:charge|--cell|-o|out/%d.png",
    "a.gro|a.sdf|a.mol2|a.dump|a.stl|a.off|--texture|a.jpg|--no-ao",
    "a.gesso|--color|red",
    "--inputs|list.txt|-o|out/{name}.png"};

static inline void write_peptide(void) {
    FILE *file = fopen(scratch_path("peptide.pdb"), "w");
    require(file, "cannot write peptide.pdb");
    put_peptide((peptide_desc){'P', 10, .phi = -57, .psi = -47, .is_trace = true});
    gesso_molecule *helix = take_molecule("");
    for (size_t i = 0; i < helix->atom_count; i++) {
        const float *at = helix->positions[i];
        fprintf(file, "ATOM  %5zu  CA  ALA P%4zu    %8.3f%8.3f%8.3f\n", i + 1, i + 1, at[0], at[1],
                at[2]);
    }
    gesso_molecule_destroy(helix);
    assert_int_equal(fclose(file), 0);
}

static inline void write_other_formats(void) {
    write_text("a.gro", "\n1\n    1ALA     CA    1   0.100   0.200   0.300\n1 1 1\n");
    write_text("a.sdf", "\n\n\n  2  1  0  0  0  0  0  0  0  0999 V2000\n"
                        "    0.0000    0.0000    0.0000 N   0  0\n"
                        "    1.1000    0.0000    0.0000 N   0  0\n  1  2  3  0\nM  END\n");
    write_text("a.mol2", "@<TRIPOS>MOLECULE\na\n2 1\nSMALL\nNO_CHARGES\n@<TRIPOS>ATOM\n"
                         "1 C 0 3 0 C.1\n2 O 1.1 3 0 O.2\n@<TRIPOS>BOND\n1 1 2 2\n");
    write_text("a.dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n"
                         "0 9\n0 9\n0 9\nITEM: ATOMS id type x y z\n2 1 5 5 5\n1 2 6 6 6\n");
    write_text("a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 4 0 0\n"
                        "vertex 0 4 0\nendloop\nendfacet\nendsolid\n");
    write_text("a.off", "OFF\n5 1 0\n0 0 1\n4 0 1\n4 4 1\n2 1 1\n0 4 1\n5 0 1 2 3 4\n");
    write_png("a.jpg", quarters());
}

/* A group's set-up, which also moves into the scratch folder. */
static inline int write_job_inputs(void **state) {
    const char *tent = "v -8 -8 0\nv 8 -8 0\nv 8 8 4\nv -8 8 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                       "f 1/1 2/2 3/3 4/4\n";
    write_text("mapped.obj", formatted("mtllib all.mtl\nusemtl mapped\n%s", tent));
    write_text("glass.obj", formatted("mtllib all.mtl\nusemtl glass\n%s", tent));
    write_text("a.dx", "object 1 class gridpositions counts 2 2 2\norigin -10 -10 -10\n"
                       "delta 20 0 0\ndelta 0 20 0\ndelta 0 0 20\n"
                       "object 3 class array data follows\n9 9 9 9 9 9 9 1\n");
    write_text("all.mtl", "newmtl mapped\nmap_Kd quarters.png\nnewmtl glass\nKd 0 0 1\nd 0.5\n");
    write_png("quarters.png", quarters());
    write_text("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\nabc\201cba\200");
    write_text("values.csv", "2,1\n3,2\n");
    write_text("shared.glsl", "uniform float gain = 0.5;\n");
    write_text("own.frag", "#include \"shared.glsl\"\nuniform sampler2D u_map;\n"
                           "varying vec2 v_texcoord;\n"
                           "void main() { gl_FragColor = gain * texture2D(u_map, v_texcoord); }\n");
    const char *ions = "data_a loop_ _atom_site.type_symbol _atom_site.Cartn_x _atom_site.Cartn_y "
                       "_atom_site.Cartn_z\nO 1 2 -3\nN 4 2 6\n";
    write_gzip("ions.cif.gz", ions, strlen(ions));
    const char *frame =
        "3\nLattice=\"4 0 0 0 4 0 0 0 4\" Properties=species:S:1:pos:R:3:charge:R:1\n"
        "O 1 1 1 -1\nH 1.8 1.6 1 0.5\nH 0.2 1.6 1 0.4\n";
    write_text("moving.xyz", formatted("%s%s", frame, frame));
    write_text("0.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                        "property float y\nproperty float z\nelement face 1\n"
                        "property list uchar int vertex_indices\nend_header\n"
                        "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    write_text("a.gesso", "gesso-scene 1\ninput 0.ply\nno-ao\ncolor blue\n");
    write_text("list.txt", "0.ply\n");
    write_peptide();
    write_other_formats();
    return write_command_inputs(state) || chdir(scratch_path("")) || mkdir("out", 0700);
}

/* Leaves any cause of failure in `error`. */
static inline bool run_job_with(const gesso_app_headless *headless, const char *job) {
    char line[512];
    char *words[32] = {0};
    snprintf(line, sizeof line, "gesso|--size|48x36|--samples|1|-o|out/0.png|%s", job);
    int count = 0;
    for (char *rest = line; rest;) {
        words[count++] = strsep(&rest, "|");
    }
    error.message[0] = '\0';
    return command_run(count, words, headless, &error);
}

static inline bool run_job(const char *job) {
    return run_job_with(NULL, job);
}

#endif
