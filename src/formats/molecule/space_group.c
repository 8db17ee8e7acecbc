/* The 530 settings of the International Tables for Crystallography, volume B, table A1.4.2.7. */
#include "formats/molecule/space_group.h"

#include "base/memory.h"

enum {
    NAME_BYTES = 24
};

/* The standard setting of each group comes first. */
/* clang-format off */
static const struct {
    uint8_t number;
    char name[12], hall[16];
} SETTINGS[] = {
    {1, "P1", "P 1"}, {2, "P-1", "-P 1"}, {3, "P121", "P 2y"}, {3, "P112", "P 2"},
    {3, "P211", "P 2x"}, {4, "P1211", "P 2yb"}, {4, "P1121", "P 2c"}, {4, "P2111", "P 2xa"},
    {5, "C121", "C 2y"}, {5, "A121", "A 2y"}, {5, "I121", "I 2y"}, {5, "A112", "A 2"},
    {5, "B112", "B 2"}, {5, "I112", "I 2"}, {5, "B211", "B 2x"}, {5, "C211", "C 2x"},
    {5, "I211", "I 2x"}, {6, "P1m1", "P -2y"}, {6, "P11m", "P -2"}, {6, "Pm11", "P -2x"},
    {7, "P1c1", "P -2yc"}, {7, "P1n1", "P -2yac"}, {7, "P1a1", "P -2ya"}, {7, "P11a", "P -2a"},
    {7, "P11n", "P -2ab"}, {7, "P11b", "P -2b"}, {7, "Pb11", "P -2xb"}, {7, "Pn11", "P -2xbc"},
    {7, "Pc11", "P -2xc"}, {8, "C1m1", "C -2y"}, {8, "A1m1", "A -2y"}, {8, "I1m1", "I -2y"},
    {8, "A11m", "A -2"}, {8, "B11m", "B -2"}, {8, "I11m", "I -2"}, {8, "Bm11", "B -2x"},
    {8, "Cm11", "C -2x"}, {8, "Im11", "I -2x"}, {9, "C1c1", "C -2yc"}, {9, "A1n1", "A -2yab"},
    {9, "I1a1", "I -2ya"}, {9, "A1a1", "A -2ya"}, {9, "C1n1", "C -2yac"}, {9, "I1c1", "I -2yc"},
    {9, "A11a", "A -2a"}, {9, "B11n", "B -2ab"}, {9, "I11b", "I -2b"}, {9, "B11b", "B -2b"},
    {9, "A11n", "A -2ab"}, {9, "I11a", "I -2a"}, {9, "Bb11", "B -2xb"}, {9, "Cn11", "C -2xac"},
    {9, "Ic11", "I -2xc"}, {9, "Cc11", "C -2xc"}, {9, "Bn11", "B -2xab"}, {9, "Ib11", "I -2xb"},
    {10, "P12/m1", "-P 2y"}, {10, "P112/m", "-P 2"}, {10, "P2/m11", "-P 2x"},
    {11, "P121/m1", "-P 2yb"}, {11, "P1121/m", "-P 2c"}, {11, "P21/m11", "-P 2xa"},
    {12, "C12/m1", "-C 2y"}, {12, "A12/m1", "-A 2y"}, {12, "I12/m1", "-I 2y"},
    {12, "A112/m", "-A 2"}, {12, "B112/m", "-B 2"}, {12, "I112/m", "-I 2"}, {12, "B2/m11", "-B 2x"},
    {12, "C2/m11", "-C 2x"}, {12, "I2/m11", "-I 2x"}, {13, "P12/c1", "-P 2yc"},
    {13, "P12/n1", "-P 2yac"}, {13, "P12/a1", "-P 2ya"}, {13, "P112/a", "-P 2a"},
    {13, "P112/n", "-P 2ab"}, {13, "P112/b", "-P 2b"}, {13, "P2/b11", "-P 2xb"},
    {13, "P2/n11", "-P 2xbc"}, {13, "P2/c11", "-P 2xc"}, {14, "P121/c1", "-P 2ybc"},
    {14, "P121/n1", "-P 2yn"}, {14, "P121/a1", "-P 2yab"}, {14, "P1121/a", "-P 2ac"},
    {14, "P1121/n", "-P 2n"}, {14, "P1121/b", "-P 2bc"}, {14, "P21/b11", "-P 2xab"},
    {14, "P21/n11", "-P 2xn"}, {14, "P21/c11", "-P 2xac"}, {15, "C12/c1", "-C 2yc"},
    {15, "A12/n1", "-A 2yab"}, {15, "I12/a1", "-I 2ya"}, {15, "A12/a1", "-A 2ya"},
    {15, "C12/n1", "-C 2yac"}, {15, "I12/c1", "-I 2yc"}, {15, "A112/a", "-A 2a"},
    {15, "B112/n", "-B 2ab"}, {15, "I112/b", "-I 2b"}, {15, "B112/b", "-B 2b"},
    {15, "A112/n", "-A 2ab"}, {15, "I112/a", "-I 2a"}, {15, "B2/b11", "-B 2xb"},
    {15, "C2/n11", "-C 2xac"}, {15, "I2/c11", "-I 2xc"}, {15, "C2/c11", "-C 2xc"},
    {15, "B2/n11", "-B 2xab"}, {15, "I2/b11", "-I 2xb"}, {16, "P222", "P 2 2"},
    {17, "P2221", "P 2c 2"}, {17, "P2122", "P 2a 2a"}, {17, "P2212", "P 2 2b"},
    {18, "P21212", "P 2 2ab"}, {18, "P22121", "P 2bc 2"}, {18, "P21221", "P 2ac 2ac"},
    {19, "P212121", "P 2ac 2ab"}, {20, "C2221", "C 2c 2"}, {20, "A2122", "A 2a 2a"},
    {20, "B2212", "B 2 2b"}, {21, "C222", "C 2 2"}, {21, "A222", "A 2 2"}, {21, "B222", "B 2 2"},
    {22, "F222", "F 2 2"}, {23, "I222", "I 2 2"}, {24, "I212121", "I 2b 2c"},
    {25, "Pmm2", "P 2 -2"}, {25, "P2mm", "P -2 2"}, {25, "Pm2m", "P -2 -2"},
    {26, "Pmc21", "P 2c -2"}, {26, "Pcm21", "P 2c -2c"}, {26, "P21ma", "P -2a 2a"},
    {26, "P21am", "P -2 2a"}, {26, "Pb21m", "P -2 -2b"}, {26, "Pm21b", "P -2b -2"},
    {27, "Pcc2", "P 2 -2c"}, {27, "P2aa", "P -2a 2"}, {27, "Pb2b", "P -2b -2b"},
    {28, "Pma2", "P 2 -2a"}, {28, "Pbm2", "P 2 -2b"}, {28, "P2mb", "P -2b 2"},
    {28, "P2cm", "P -2c 2"}, {28, "Pc2m", "P -2c -2c"}, {28, "Pm2a", "P -2a -2a"},
    {29, "Pca21", "P 2c -2ac"}, {29, "Pbc21", "P 2c -2b"}, {29, "P21ab", "P -2b 2a"},
    {29, "P21ca", "P -2ac 2a"}, {29, "Pc21b", "P -2bc -2c"}, {29, "Pb21a", "P -2a -2ab"},
    {30, "Pnc2", "P 2 -2bc"}, {30, "Pcn2", "P 2 -2ac"}, {30, "P2na", "P -2ac 2"},
    {30, "P2an", "P -2ab 2"}, {30, "Pb2n", "P -2ab -2ab"}, {30, "Pn2b", "P -2bc -2bc"},
    {31, "Pmn21", "P 2ac -2"}, {31, "Pnm21", "P 2bc -2bc"}, {31, "P21mn", "P -2ab 2ab"},
    {31, "P21nm", "P -2 2ac"}, {31, "Pn21m", "P -2 -2bc"}, {31, "Pm21n", "P -2ab -2"},
    {32, "Pba2", "P 2 -2ab"}, {32, "P2cb", "P -2bc 2"}, {32, "Pc2a", "P -2ac -2ac"},
    {33, "Pna21", "P 2c -2n"}, {33, "Pbn21", "P 2c -2ab"}, {33, "P21nb", "P -2bc 2a"},
    {33, "P21cn", "P -2n 2a"}, {33, "Pc21n", "P -2n -2ac"}, {33, "Pn21a", "P -2ac -2n"},
    {34, "Pnn2", "P 2 -2n"}, {34, "P2nn", "P -2n 2"}, {34, "Pn2n", "P -2n -2n"},
    {35, "Cmm2", "C 2 -2"}, {35, "A2mm", "A -2 2"}, {35, "Bm2m", "B -2 -2"},
    {36, "Cmc21", "C 2c -2"}, {36, "Ccm21", "C 2c -2c"}, {36, "A21ma", "A -2a 2a"},
    {36, "A21am", "A -2 2a"}, {36, "Bb21m", "B -2 -2b"}, {36, "Bm21b", "B -2b -2"},
    {37, "Ccc2", "C 2 -2c"}, {37, "A2aa", "A -2a 2"}, {37, "Bb2b", "B -2b -2b"},
    {38, "Amm2", "A 2 -2"}, {38, "Bmm2", "B 2 -2"}, {38, "B2mm", "B -2 2"}, {38, "C2mm", "C -2 2"},
    {38, "Cm2m", "C -2 -2"}, {38, "Am2m", "A -2 -2"}, {39, "Abm2", "A 2 -2b"},
    {39, "Bma2", "B 2 -2a"}, {39, "B2cm", "B -2a 2"}, {39, "C2mb", "C -2a 2"},
    {39, "Cm2a", "C -2a -2a"}, {39, "Ac2m", "A -2b -2b"}, {40, "Ama2", "A 2 -2a"},
    {40, "Bbm2", "B 2 -2b"}, {40, "B2mb", "B -2b 2"}, {40, "C2cm", "C -2c 2"},
    {40, "Cc2m", "C -2c -2c"}, {40, "Am2a", "A -2a -2a"}, {41, "Aba2", "A 2 -2ab"},
    {41, "Bba2", "B 2 -2ab"}, {41, "B2cb", "B -2ab 2"}, {41, "C2cb", "C -2ac 2"},
    {41, "Cc2a", "C -2ac -2ac"}, {41, "Ac2a", "A -2ab -2ab"}, {42, "Fmm2", "F 2 -2"},
    {42, "F2mm", "F -2 2"}, {42, "Fm2m", "F -2 -2"}, {43, "Fdd2", "F 2 -2d"},
    {43, "F2dd", "F -2d 2"}, {43, "Fd2d", "F -2d -2d"}, {44, "Imm2", "I 2 -2"},
    {44, "I2mm", "I -2 2"}, {44, "Im2m", "I -2 -2"}, {45, "Iba2", "I 2 -2c"},
    {45, "I2cb", "I -2a 2"}, {45, "Ic2a", "I -2b -2b"}, {46, "Ima2", "I 2 -2a"},
    {46, "Ibm2", "I 2 -2b"}, {46, "I2mb", "I -2b 2"}, {46, "I2cm", "I -2c 2"},
    {46, "Ic2m", "I -2c -2c"}, {46, "Im2a", "I -2a -2a"}, {47, "Pmmm", "-P 2 2"},
    {48, "Pnnn:1", "P 2 2 -1n"}, {48, "Pnnn:2", "-P 2ab 2bc"}, {49, "Pccm", "-P 2 2c"},
    {49, "Pmaa", "-P 2a 2"}, {49, "Pbmb", "-P 2b 2b"}, {50, "Pban:1", "P 2 2 -1ab"},
    {50, "Pban:2", "-P 2ab 2b"}, {50, "Pncb:1", "P 2 2 -1bc"}, {50, "Pncb:2", "-P 2b 2bc"},
    {50, "Pcna:1", "P 2 2 -1ac"}, {50, "Pcna:2", "-P 2a 2c"}, {51, "Pmma", "-P 2a 2a"},
    {51, "Pmmb", "-P 2b 2"}, {51, "Pbmm", "-P 2 2b"}, {51, "Pcmm", "-P 2c 2c"},
    {51, "Pmcm", "-P 2c 2"}, {51, "Pmam", "-P 2 2a"}, {52, "Pnna", "-P 2a 2bc"},
    {52, "Pnnb", "-P 2b 2n"}, {52, "Pbnn", "-P 2n 2b"}, {52, "Pcnn", "-P 2ab 2c"},
    {52, "Pncn", "-P 2ab 2n"}, {52, "Pnan", "-P 2n 2bc"}, {53, "Pmna", "-P 2ac 2"},
    {53, "Pnmb", "-P 2bc 2bc"}, {53, "Pbmn", "-P 2ab 2ab"}, {53, "Pcnm", "-P 2 2ac"},
    {53, "Pncm", "-P 2 2bc"}, {53, "Pman", "-P 2ab 2"}, {54, "Pcca", "-P 2a 2ac"},
    {54, "Pccb", "-P 2b 2c"}, {54, "Pbaa", "-P 2a 2b"}, {54, "Pcaa", "-P 2ac 2c"},
    {54, "Pbcb", "-P 2bc 2b"}, {54, "Pbab", "-P 2b 2ab"}, {55, "Pbam", "-P 2 2ab"},
    {55, "Pmcb", "-P 2bc 2"}, {55, "Pcma", "-P 2ac 2ac"}, {56, "Pccn", "-P 2ab 2ac"},
    {56, "Pnaa", "-P 2ac 2bc"}, {56, "Pbnb", "-P 2bc 2ab"}, {57, "Pbcm", "-P 2c 2b"},
    {57, "Pcam", "-P 2c 2ac"}, {57, "Pmca", "-P 2ac 2a"}, {57, "Pmab", "-P 2b 2a"},
    {57, "Pbma", "-P 2a 2ab"}, {57, "Pcmb", "-P 2bc 2c"}, {58, "Pnnm", "-P 2 2n"},
    {58, "Pmnn", "-P 2n 2"}, {58, "Pnmn", "-P 2n 2n"}, {59, "Pmmn:1", "P 2 2ab -1ab"},
    {59, "Pmmn:2", "-P 2ab 2a"}, {59, "Pnmm:1", "P 2bc 2 -1bc"}, {59, "Pnmm:2", "-P 2c 2bc"},
    {59, "Pmnm:1", "P 2ac 2ac -1ac"}, {59, "Pmnm:2", "-P 2c 2a"}, {60, "Pbcn", "-P 2n 2ab"},
    {60, "Pcan", "-P 2n 2c"}, {60, "Pnca", "-P 2a 2n"}, {60, "Pnab", "-P 2bc 2n"},
    {60, "Pbna", "-P 2ac 2b"}, {60, "Pcnb", "-P 2b 2ac"}, {61, "Pbca", "-P 2ac 2ab"},
    {61, "Pcab", "-P 2bc 2ac"}, {62, "Pnma", "-P 2ac 2n"}, {62, "Pmnb", "-P 2bc 2a"},
    {62, "Pbnm", "-P 2c 2ab"}, {62, "Pcmn", "-P 2n 2ac"}, {62, "Pmcn", "-P 2n 2a"},
    {62, "Pnam", "-P 2c 2n"}, {63, "Cmcm", "-C 2c 2"}, {63, "Ccmm", "-C 2c 2c"},
    {63, "Amma", "-A 2a 2a"}, {63, "Amam", "-A 2 2a"}, {63, "Bbmm", "-B 2 2b"},
    {63, "Bmmb", "-B 2b 2"}, {64, "Cmca", "-C 2ac 2"}, {64, "Ccmb", "-C 2ac 2ac"},
    {64, "Abma", "-A 2ab 2ab"}, {64, "Acam", "-A 2 2ab"}, {64, "Bbcm", "-B 2 2ab"},
    {64, "Bmab", "-B 2ab 2"}, {65, "Cmmm", "-C 2 2"}, {65, "Ammm", "-A 2 2"},
    {65, "Bmmm", "-B 2 2"}, {66, "Cccm", "-C 2 2c"}, {66, "Amaa", "-A 2a 2"},
    {66, "Bbmb", "-B 2b 2b"}, {67, "Cmma", "-C 2a 2"}, {67, "Cmmb", "-C 2a 2a"},
    {67, "Abmm", "-A 2b 2b"}, {67, "Acmm", "-A 2 2b"}, {67, "Bmcm", "-B 2 2a"},
    {67, "Bmam", "-B 2a 2"}, {68, "Ccca:1", "C 2 2 -1ac"}, {68, "Ccca:2", "-C 2a 2ac"},
    {68, "Cccb:1", "C 2 2 -1ac"}, {68, "Cccb:2", "-C 2a 2c"}, {68, "Abaa:1", "A 2 2 -1ab"},
    {68, "Abaa:2", "-A 2a 2b"}, {68, "Acaa:1", "A 2 2 -1ab"}, {68, "Acaa:2", "-A 2ab 2b"},
    {68, "Bbcb:1", "B 2 2 -1ab"}, {68, "Bbcb:2", "-B 2ab 2b"}, {68, "Bbab:1", "B 2 2 -1ab"},
    {68, "Bbab:2", "-B 2b 2ab"}, {69, "Fmmm", "-F 2 2"}, {70, "Fddd:1", "F 2 2 -1d"},
    {70, "Fddd:2", "-F 2uv 2vw"}, {71, "Immm", "-I 2 2"}, {72, "Ibam", "-I 2 2c"},
    {72, "Imcb", "-I 2a 2"}, {72, "Icma", "-I 2b 2b"}, {73, "Ibca", "-I 2b 2c"},
    {73, "Icab", "-I 2a 2b"}, {74, "Imma", "-I 2b 2"}, {74, "Immb", "-I 2a 2a"},
    {74, "Ibmm", "-I 2c 2c"}, {74, "Icmm", "-I 2 2b"}, {74, "Imcm", "-I 2 2a"},
    {74, "Imam", "-I 2c 2"}, {75, "P4", "P 4"}, {76, "P41", "P 4w"}, {77, "P42", "P 4c"},
    {78, "P43", "P 4cw"}, {79, "I4", "I 4"}, {80, "I41", "I 4bw"}, {81, "P-4", "P -4"},
    {82, "I-4", "I -4"}, {83, "P4/m", "-P 4"}, {84, "P42/m", "-P 4c"}, {85, "P4/n:1", "P 4ab -1ab"},
    {85, "P4/n:2", "-P 4a"}, {86, "P42/n:1", "P 4n -1n"}, {86, "P42/n:2", "-P 4bc"},
    {87, "I4/m", "-I 4"}, {88, "I41/a:1", "I 4bw -1bw"}, {88, "I41/a:2", "-I 4ad"},
    {89, "P422", "P 4 2"}, {90, "P4212", "P 4ab 2ab"}, {91, "P4122", "P 4w 2c"},
    {92, "P41212", "P 4abw 2nw"}, {93, "P4222", "P 4c 2"}, {94, "P42212", "P 4n 2n"},
    {95, "P4322", "P 4cw 2c"}, {96, "P43212", "P 4nw 2abw"}, {97, "I422", "I 4 2"},
    {98, "I4122", "I 4bw 2bw"}, {99, "P4mm", "P 4 -2"}, {100, "P4bm", "P 4 -2ab"},
    {101, "P42cm", "P 4c -2c"}, {102, "P42nm", "P 4n -2n"}, {103, "P4cc", "P 4 -2c"},
    {104, "P4nc", "P 4 -2n"}, {105, "P42mc", "P 4c -2"}, {106, "P42bc", "P 4c -2ab"},
    {107, "I4mm", "I 4 -2"}, {108, "I4cm", "I 4 -2c"}, {109, "I41md", "I 4bw -2"},
    {110, "I41cd", "I 4bw -2c"}, {111, "P-42m", "P -4 2"}, {112, "P-42c", "P -4 2c"},
    {113, "P-421m", "P -4 2ab"}, {114, "P-421c", "P -4 2n"}, {115, "P-4m2", "P -4 -2"},
    {116, "P-4c2", "P -4 -2c"}, {117, "P-4b2", "P -4 -2ab"}, {118, "P-4n2", "P -4 -2n"},
    {119, "I-4m2", "I -4 -2"}, {120, "I-4c2", "I -4 -2c"}, {121, "I-42m", "I -4 2"},
    {122, "I-42d", "I -4 2bw"}, {123, "P4/mmm", "-P 4 2"}, {124, "P4/mcc", "-P 4 2c"},
    {125, "P4/nbm:1", "P 4 2 -1ab"}, {125, "P4/nbm:2", "-P 4a 2b"}, {126, "P4/nnc:1", "P 4 2 -1n"},
    {126, "P4/nnc:2", "-P 4a 2bc"}, {127, "P4/mbm", "-P 4 2ab"}, {128, "P4/mnc", "-P 4 2n"},
    {129, "P4/nmm:1", "P 4ab 2ab -1ab"}, {129, "P4/nmm:2", "-P 4a 2a"},
    {130, "P4/ncc:1", "P 4ab 2n -1ab"}, {130, "P4/ncc:2", "-P 4a 2ac"}, {131, "P42/mmc", "-P 4c 2"},
    {132, "P42/mcm", "-P 4c 2c"}, {133, "P42/nbc:1", "P 4n 2c -1n"},
    {133, "P42/nbc:2", "-P 4ac 2b"}, {134, "P42/nnm:1", "P 4n 2 -1n"},
    {134, "P42/nnm:2", "-P 4ac 2bc"}, {135, "P42/mbc", "-P 4c 2ab"}, {136, "P42/mnm", "-P 4n 2n"},
    {137, "P42/nmc:1", "P 4n 2n -1n"}, {137, "P42/nmc:2", "-P 4ac 2a"},
    {138, "P42/ncm:1", "P 4n 2ab -1n"}, {138, "P42/ncm:2", "-P 4ac 2ac"}, {139, "I4/mmm", "-I 4 2"},
    {140, "I4/mcm", "-I 4 2c"}, {141, "I41/amd:1", "I 4bw 2bw -1bw"},
    {141, "I41/amd:2", "-I 4bd 2"}, {142, "I41/acd:1", "I 4bw 2aw -1bw"},
    {142, "I41/acd:2", "-I 4bd 2c"}, {143, "P3", "P 3"}, {144, "P31", "P 31"}, {145, "P32", "P 32"},
    {146, "R3:H", "R 3"}, {146, "R3:R", "P 3*"}, {147, "P-3", "-P 3"}, {148, "R-3:H", "-R 3"},
    {148, "R-3:R", "-P 3*"}, {149, "P312", "P 3 2"}, {150, "P321", "P 3 2\""},
    {151, "P3112", "P 31 2 (0 0 4)"}, {152, "P3121", "P 31 2\""}, {153, "P3212", "P 32 2 (0 0 2)"},
    {154, "P3221", "P 32 2\""}, {155, "R32:H", "R 3 2\""}, {155, "R32:R", "P 3* 2"},
    {156, "P3m1", "P 3 -2\""}, {157, "P31m", "P 3 -2"}, {158, "P3c1", "P 3 -2\"c"},
    {159, "P31c", "P 3 -2c"}, {160, "R3m:H", "R 3 -2\""}, {160, "R3m:R", "P 3* -2"},
    {161, "R3c:H", "R 3 -2\"c"}, {161, "R3c:R", "P 3* -2n"}, {162, "P-31m", "-P 3 2"},
    {163, "P-31c", "-P 3 2c"}, {164, "P-3m1", "-P 3 2\""}, {165, "P-3c1", "-P 3 2\"c"},
    {166, "R-3m:H", "-R 3 2\""}, {166, "R-3m:R", "-P 3* 2"}, {167, "R-3c:H", "-R 3 2\"c"},
    {167, "R-3c:R", "-P 3* 2n"}, {168, "P6", "P 6"}, {169, "P61", "P 61"}, {170, "P65", "P 65"},
    {171, "P62", "P 62"}, {172, "P64", "P 64"}, {173, "P63", "P 6c"}, {174, "P-6", "P -6"},
    {175, "P6/m", "-P 6"}, {176, "P63/m", "-P 6c"}, {177, "P622", "P 6 2"},
    {178, "P6122", "P 61 2 (0 0 5)"}, {179, "P6522", "P 65 2 (0 0 1)"},
    {180, "P6222", "P 62 2 (0 0 4)"}, {181, "P6422", "P 64 2 (0 0 2)"}, {182, "P6322", "P 6c 2c"},
    {183, "P6mm", "P 6 -2"}, {184, "P6cc", "P 6 -2c"}, {185, "P63cm", "P 6c -2"},
    {186, "P63mc", "P 6c -2c"}, {187, "P-6m2", "P -6 2"}, {188, "P-6c2", "P -6c 2"},
    {189, "P-62m", "P -6 -2"}, {190, "P-62c", "P -6c -2c"}, {191, "P6/mmm", "-P 6 2"},
    {192, "P6/mcc", "-P 6 2c"}, {193, "P63/mcm", "-P 6c 2"}, {194, "P63/mmc", "-P 6c 2c"},
    {195, "P23", "P 2 2 3"}, {196, "F23", "F 2 2 3"}, {197, "I23", "I 2 2 3"},
    {198, "P213", "P 2ac 2ab 3"}, {199, "I213", "I 2b 2c 3"}, {200, "Pm-3", "-P 2 2 3"},
    {201, "Pn-3:1", "P 2 2 3 -1n"}, {201, "Pn-3:2", "-P 2ab 2bc 3"}, {202, "Fm-3", "-F 2 2 3"},
    {203, "Fd-3:1", "F 2 2 3 -1d"}, {203, "Fd-3:2", "-F 2uv 2vw 3"}, {204, "Im-3", "-I 2 2 3"},
    {205, "Pa-3", "-P 2ac 2ab 3"}, {206, "Ia-3", "-I 2b 2c 3"}, {207, "P432", "P 4 2 3"},
    {208, "P4232", "P 4n 2 3"}, {209, "F432", "F 4 2 3"}, {210, "F4132", "F 4d 2 3"},
    {211, "I432", "I 4 2 3"}, {212, "P4332", "P 4acd 2ab 3"}, {213, "P4132", "P 4bd 2ab 3"},
    {214, "I4132", "I 4bd 2c 3"}, {215, "P-43m", "P -4 2 3"}, {216, "F-43m", "F -4 2 3"},
    {217, "I-43m", "I -4 2 3"}, {218, "P-43n", "P -4n 2 3"}, {219, "F-43c", "F -4a 2 3"},
    {220, "I-43d", "I -4bd 2c 3"}, {221, "Pm-3m", "-P 4 2 3"}, {222, "Pn-3n:1", "P 4 2 3 -1n"},
    {222, "Pn-3n:2", "-P 4a 2bc 3"}, {223, "Pm-3n", "-P 4n 2 3"}, {224, "Pn-3m:1", "P 4n 2 3 -1n"},
    {224, "Pn-3m:2", "-P 4bc 2bc 3"}, {225, "Fm-3m", "-F 4 2 3"}, {226, "Fm-3c", "-F 4a 2 3"},
    {227, "Fd-3m:1", "F 4d 2 3 -1d"}, {227, "Fd-3m:2", "-F 4vw 2vw 3"},
    {228, "Fd-3c:1", "F 4d 2 3 -1ad"}, {228, "Fd-3c:2", "-F 4ud 2vw 3"}, {229, "Im-3m", "-I 4 2 3"},
    {230, "Ia-3d", "-I 4bd 2c 3"},
};
/* clang-format on */

enum {
    FIRST_MONOCLINIC = 3,
    LAST_MONOCLINIC = 15,
    FIRST_CUBIC = 195
};

/* A name with no spaces and in capitals, and what follows its colon. */
typedef struct packed_name {
    char letters[NAME_BYTES];
    char choice;
} packed_name;

static packed_name pack(gesso_text name, bool drops_bars) {
    packed_name packed = {0};
    size_t length = 0;
    bool is_choice = false;
    for (size_t i = 0; i < name.length && length + 1 < NAME_BYTES && !packed.choice; i++) {
        char letter = gesso_to_upper(name.start[i]);
        if (letter == ':') {
            is_choice = true;
        } else if (!gesso_is_space(letter) && !strchr(drops_bars ? "_()-" : "_()", letter)) {
            *(is_choice ? &packed.choice : &packed.letters[length++]) = letter;
        }
    }
    /* The ICSD adds S or Z for an origin, and H or R for a rhombohedral group's axes. */
    const char *mark = length > 2 ? strchr("SZHR", packed.letters[length - 1]) : NULL;
    if (mark) {
        packed.choice = (char)(*mark == 'S' ? '1' : *mark == 'Z' ? '2' : *mark);
        packed.letters[length - 1] = 0;
    }
    return packed;
}

/* A monoclinic name may leave out its two 1s, and an old cubic one the bar on its 3. */
static bool has_name(size_t row, const char *letters) {
    gesso_text name = gesso_text_from(SETTINGS[row].name);
    int number = SETTINGS[row].number;
    packed_name full = pack(name, false);
    if (strcmp(full.letters, letters) == 0 || (number >= FIRST_CUBIC && !strstr(name.start, "-4") &&
                                               strcmp(pack(name, true).letters, letters) == 0)) {
        return true;
    }
    return number >= FIRST_MONOCLINIC && number <= LAST_MONOCLINIC && name.start[1] == '1' &&
           name.start[2] != '1' && strlen(letters) == name.length - 2 &&
           letters[0] == name.start[0] &&
           memcmp(letters + 1, full.letters + 2, name.length - 3) == 0;
}

size_t gesso_find_hall_symbols(gesso_text name, int number, bool has_hexagonal_cell,
                               const char *symbols[2]) {
    packed_name wanted = pack(name, false);
    size_t row = 0;
    while (row < GESSO_COUNT(SETTINGS) &&
           !(name.length ? has_name(row, wanted.letters) : SETTINGS[row].number == number)) {
        row++;
    }
    if (row == GESSO_COUNT(SETTINGS)) {
        return 0;
    }
    /* Of two origins, or two sets of axes, the second is in the next row. */
    char choice = pack(gesso_text_from(SETTINGS[row].name), false).choice;
    bool is_second = choice == 'H' ? !has_hexagonal_cell : choice == '1' && wanted.choice == '2';
    bool is_open = choice == '1' && !wanted.choice;
    symbols[0] = SETTINGS[row + is_second].hall;
    symbols[1] = SETTINGS[row + is_open].hall;
    return 1 + (size_t)is_open;
}
