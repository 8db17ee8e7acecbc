/* Radii are from Bondi, J. Phys. Chem. 68, 441 (1964), and for the main-group elements that he left
 * out from Mantina et al., J. Phys. Chem. A 113, 5806 (2009). The other metals get 2 Å. */
#include "molecule/elements.h"

#include "base/text.h"

static const gesso_element ELEMENTS[GESSO_ELEMENT_COUNT] = {
    {"X", 1.70F, 0xd99ac5},  {"H", 1.20F, 0xf2f2f0},  {"He", 1.40F, 0xc4ecec},
    {"Li", 1.82F, 0xbf9be3}, {"Be", 1.53F, 0xb9d977}, {"B", 1.92F, 0xe8b0a8},
    {"C", 1.70F, 0xb8babd},  {"N", 1.55F, 0x5580d6},  {"O", 1.52F, 0xe0564f},
    {"F", 1.47F, 0xa3d98a},  {"Ne", 1.54F, 0xa9dcea}, {"Na", 2.27F, 0xa37fd9},
    {"Mg", 1.73F, 0x7cc77a}, {"Al", 1.84F, 0xb9a9ab}, {"Si", 2.10F, 0xdcc29b},
    {"P", 1.80F, 0xee9544},  {"S", 1.80F, 0xebcd4f},  {"Cl", 1.75F, 0x62bf6b},
    {"Ar", 1.88F, 0x8cc9d9}, {"K", 2.75F, 0x8f6bc7},  {"Ca", 2.31F, 0x5fae7e},
    {"Sc", 2.00F, 0xcfd2d6}, {"Ti", 2.00F, 0xa9b0ba}, {"V", 2.00F, 0x9aa0b3},
    {"Cr", 2.00F, 0x8a9bc4}, {"Mn", 2.00F, 0xa184bf}, {"Fe", 2.00F, 0xcf7040},
    {"Co", 2.00F, 0xde93a3}, {"Ni", 1.63F, 0x74b88a}, {"Cu", 1.40F, 0xc9874d},
    {"Zn", 1.39F, 0x8489b5}, {"Ga", 1.87F, 0xbd9494}, {"Ge", 2.11F, 0x749696},
    {"As", 1.85F, 0xb489d1}, {"Se", 1.90F, 0xe3a63c}, {"Br", 1.85F, 0xa84a40},
    {"Kr", 2.02F, 0x6fb3c9}, {"Rb", 3.03F, 0x7a57b0}, {"Sr", 2.49F, 0x4f9e73},
    {"Y", 2.00F, 0x9ad6d6},  {"Zr", 2.00F, 0x93c7c9}, {"Nb", 2.00F, 0x7fb8bf},
    {"Mo", 2.00F, 0x66abb0}, {"Tc", 2.00F, 0x559c9e}, {"Ru", 2.00F, 0x479191},
    {"Rh", 2.00F, 0x3f8591}, {"Pd", 1.63F, 0x3d788f}, {"Ag", 1.72F, 0xc6c9cf},
    {"Cd", 1.58F, 0xe6cf98}, {"In", 1.93F, 0xa8807d}, {"Sn", 2.17F, 0x738587},
    {"Sb", 2.06F, 0x9c72b0}, {"Te", 2.06F, 0xc4853b}, {"I", 1.98F, 0x8c4a99},
    {"Xe", 2.16F, 0x569bab}, {"Cs", 3.43F, 0x664599}, {"Ba", 2.68F, 0x438f68},
    {"La", 2.00F, 0x8fd4d9}, {"Ce", 2.00F, 0x8ad1d3}, {"Pr", 2.00F, 0x86cfce},
    {"Nd", 2.00F, 0x81ccc8}, {"Pm", 2.00F, 0x7dcac2}, {"Sm", 2.00F, 0x78c7bd},
    {"Eu", 2.00F, 0x74c5b7}, {"Gd", 2.00F, 0x6fc2b2}, {"Tb", 2.00F, 0x6abfac},
    {"Dy", 2.00F, 0x66bda6}, {"Ho", 2.00F, 0x61baa1}, {"Er", 2.00F, 0x5db89b},
    {"Tm", 2.00F, 0x58b595}, {"Yb", 2.00F, 0x54b390}, {"Lu", 2.00F, 0x4fb08a},
    {"Hf", 2.00F, 0x6db5de}, {"Ta", 2.00F, 0x649fd6}, {"W", 2.00F, 0x4f8fc2},
    {"Re", 2.00F, 0x467fab}, {"Os", 2.00F, 0x43709c}, {"Ir", 2.00F, 0x3f6591},
    {"Pt", 1.75F, 0xcacad6}, {"Au", 1.66F, 0xe3bb4d}, {"Hg", 1.55F, 0xb0b0c7},
    {"Tl", 1.96F, 0xa6665e}, {"Pb", 2.02F, 0x6b6e78}, {"Bi", 2.07F, 0x9963ad},
    {"Po", 1.97F, 0xa86f38}, {"At", 2.02F, 0x7d5e54}, {"Rn", 2.20F, 0x528496},
    {"Fr", 3.48F, 0x573a85}, {"Ra", 2.83F, 0x3a7d5c}, {"Ac", 2.00F, 0x6f9fdb},
    {"Th", 2.00F, 0x749ad6}, {"Pa", 2.00F, 0x7896d2}, {"U", 1.86F, 0x7d92cd},
    {"Np", 2.00F, 0x828dc8}, {"Pu", 2.00F, 0x8688c4}, {"Am", 2.00F, 0x8b84bf},
    {"Cm", 2.00F, 0x9080ba}, {"Bk", 2.00F, 0x947bb6}, {"Cf", 2.00F, 0x9976b1},
    {"Es", 2.00F, 0x9d72ad}, {"Fm", 2.00F, 0xa26ea8}, {"Md", 2.00F, 0xa769a3},
    {"No", 2.00F, 0xab649f}, {"Lr", 2.00F, 0xb0609a}, {"Rf", 2.00F, 0xbf6b8a},
    {"Db", 2.00F, 0xc06e8a}, {"Sg", 2.00F, 0xc07089}, {"Bh", 2.00F, 0xc17389},
    {"Hs", 2.00F, 0xc27589}, {"Mt", 2.00F, 0xc37888}, {"Ds", 2.00F, 0xc37a88},
    {"Rg", 2.00F, 0xc47d88}, {"Cn", 2.00F, 0xc58087}, {"Nh", 2.00F, 0xc58287},
    {"Fl", 2.00F, 0xc68586}, {"Mc", 2.00F, 0xc78786}, {"Lv", 2.00F, 0xc88a86},
    {"Ts", 2.00F, 0xc88c85}, {"Og", 2.00F, 0xc98f85},
};

/* By letter, so that the common elements cost no search. */
static const uint8_t ONE_LETTER_ELEMENTS[UINT8_MAX + 1] = {
    ['B'] = 5, ['C'] = 6,  ['D'] = 1,  ['F'] = 9,  ['H'] = 1,  ['I'] = 53, ['K'] = 19, ['N'] = 7,
    ['O'] = 8, ['P'] = 15, ['S'] = 16, ['U'] = 92, ['V'] = 23, ['W'] = 74, ['Y'] = 39,
};

const gesso_element *gesso_element_at(unsigned atomic_number) {
    return &ELEMENTS[atomic_number < GESSO_ELEMENT_COUNT ? atomic_number : 0];
}

uint8_t gesso_element_find(char first, char second) {
    first = gesso_to_upper(first);
    if (!gesso_is_letter(second)) {
        return ONE_LETTER_ELEMENTS[(unsigned char)first];
    }
    second = gesso_to_upper(second);
    for (unsigned number = 1; number < GESSO_ELEMENT_COUNT; number++) {
        const char *symbol = ELEMENTS[number].symbol;
        if (symbol[0] == first && gesso_to_upper(symbol[1]) == second) {
            return (uint8_t)number;
        }
    }
    return 0;
}
