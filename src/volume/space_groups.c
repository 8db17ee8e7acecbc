/* The 65 space groups without mirrors, and their other usual settings, as the International Tables
 * for Crystallography give them. */
#include "volume/symmetry.h"

#include "base/memory.h"
#include "base/word_list.h"

#include <math.h>

enum {
    LONGEST_NAME = 15,
    RHOMBOHEDRAL_OFFSET = 1000 /* from the number of the hexagonal setting */
};

static const struct {
    int number;        /* CCP4's */
    const char *names; /* each without its spaces */
    const char *generators;
} GROUPS[] = {
    {1, "P1", "x,y,z"},
    {3, "P121 P2", "-x,y,-z"},
    {1003, "P112", "-x,-y,z"},
    {4, "P1211 P21", "-x,y+1/2,-z"},
    {1004, "P1121", "-x,-y,z+1/2"},
    {5, "C121 C2", "-x,y,-z * x+1/2,y+1/2,z"},
    {2005, "A121 A2", "-x,y,-z * x,y+1/2,z+1/2"},
    {4005, "I121 I2", "-x,y,-z * x+1/2,y+1/2,z+1/2"},
    {1005, "B112", "-x,-y,z * x+1/2,y,z+1/2"},
    {16, "P222", "-x,-y,z * x,-y,-z"},
    {17, "P2221", "-x,-y,z+1/2 * x,-y,-z"},
    {1017, "P2122", "-x+1/2,-y,z * x+1/2,-y,-z"},
    {2017, "P2212", "-x,-y,z * x,-y+1/2,-z"},
    {18, "P21212", "-x,-y,z * x+1/2,-y+1/2,-z"},
    {3018, "P22121", "-x,-y+1/2,z+1/2 * x,-y,-z"},
    {2018, "P21221", "-x+1/2,-y,z+1/2 * x+1/2,-y,-z+1/2"},
    {19, "P212121", "-x+1/2,-y,z+1/2 * x+1/2,-y+1/2,-z"},
    {20, "C2221", "-x,-y,z+1/2 * x,-y,-z * x+1/2,y+1/2,z"},
    {21, "C222", "-x,-y,z * x,-y,-z * x+1/2,y+1/2,z"},
    {22, "F222", "-x,-y,z * x,-y,-z * x,y+1/2,z+1/2 * x+1/2,y,z+1/2"},
    {23, "I222", "-x,-y,z * x,-y,-z * x+1/2,y+1/2,z+1/2"},
    {24, "I212121", "-x,-y+1/2,z * x,-y,-z+1/2 * x+1/2,y+1/2,z+1/2"},
    {75, "P4", "-y,x,z"},
    {76, "P41", "-y,x,z+1/4"},
    {77, "P42", "-y,x,z+1/2"},
    {78, "P43", "-y,x,z+3/4"},
    {79, "I4", "-y,x,z * x+1/2,y+1/2,z+1/2"},
    {80, "I41", "-y,x+1/2,z+1/4 * x+1/2,y+1/2,z+1/2"},
    {89, "P422", "-y,x,z * x,-y,-z"},
    {90, "P4212", "-y+1/2,x+1/2,z * x+1/2,-y+1/2,-z"},
    {91, "P4122", "-y,x,z+1/4 * x,-y,-z+1/2"},
    {92, "P41212", "-y+1/2,x+1/2,z+1/4 * x+1/2,-y+1/2,-z+3/4"},
    {93, "P4222", "-y,x,z+1/2 * x,-y,-z"},
    {94, "P42212", "-y+1/2,x+1/2,z+1/2 * x+1/2,-y+1/2,-z+1/2"},
    {95, "P4322", "-y,x,z+3/4 * x,-y,-z+1/2"},
    {96, "P43212", "-y+1/2,x+1/2,z+3/4 * x+1/2,-y+1/2,-z+1/4"},
    {97, "I422", "-y,x,z * x,-y,-z * x+1/2,y+1/2,z+1/2"},
    {98, "I4122", "-y,x+1/2,z+1/4 * x,-y+1/2,-z+1/4 * x+1/2,y+1/2,z+1/2"},
    {143, "P3", "-y,x-y,z"},
    {144, "P31", "-y,x-y,z+1/3"},
    {145, "P32", "-y,x-y,z+2/3"},
    {146, "H3", "-y,x-y,z * x+2/3,y+1/3,z+1/3"},
    {1146, "R3", "z,x,y"},
    {149, "P312", "-y,x-y,z * -y,-x,-z"},
    {150, "P321", "-y,x-y,z * y,x,-z"},
    {151, "P3112", "-y,x-y,z+1/3 * -y,-x,-z+2/3"},
    {152, "P3121", "-y,x-y,z+1/3 * y,x,-z"},
    {153, "P3212", "-y,x-y,z+2/3 * -y,-x,-z+1/3"},
    {154, "P3221", "-y,x-y,z+2/3 * y,x,-z"},
    {155, "H32", "-y,x-y,z * x+2/3,y+1/3,z+1/3 * y,x,-z"},
    {1155, "R32", "z,x,y * -y,-x,-z"},
    {168, "P6", "x-y,x,z"},
    {169, "P61", "x-y,x,z+1/6"},
    {170, "P65", "x-y,x,z+5/6"},
    {171, "P62", "x-y,x,z+1/3"},
    {172, "P64", "x-y,x,z+2/3"},
    {173, "P63", "x-y,x,z+1/2"},
    {177, "P622", "x-y,x,z * -y,-x,-z"},
    {178, "P6122", "x-y,x,z+1/6 * -y,-x,-z+5/6"},
    {179, "P6522", "x-y,x,z+5/6 * -y,-x,-z+1/6"},
    {180, "P6222", "x-y,x,z+1/3 * -y,-x,-z+2/3"},
    {181, "P6422", "x-y,x,z+2/3 * -y,-x,-z+1/3"},
    {182, "P6322", "x-y,x,z+1/2 * -y,-x,-z+1/2"},
    {195, "P23", "z,x,y * -x,-y,z"},
    {196, "F23", "z,x,y * -x,-y,z * x,y+1/2,z+1/2"},
    {197, "I23", "z+1/2,x+1/2,y+1/2 * -x,-y,z"},
    {198, "P213", "z,x,y * -x+1/2,-y,z+1/2"},
    {199, "I213", "z,-x,-y+1/2 * -x,-y+1/2,z"},
    {207, "P432", "-y,x,z * z,x,y"},
    {208, "P4232", "-y+1/2,x+1/2,z+1/2 * z,x,y"},
    {209, "F432", "-y,x,z * z,x+1/2,y+1/2"},
    {210, "F4132", "-y+1/4,x+1/4,z+1/4 * z,x,y"},
    {211, "I432", "z+1/2,x+1/2,y+1/2 * -y,x,z"},
    {212, "P4332", "-y+3/4,x+1/4,z+3/4 * z,x,y"},
    {213, "P4132", "-y+1/4,x+3/4,z+1/4 * z,x,y"},
    {214, "I4132", "-z+1/2,x,-y * -y+1/4,x+3/4,z+1/4"},
    {5005, "I1211 I21", "-x,y+1/2,-z * x+1/2,y+1/2,z+1/2"},
    {3005, "C1211 C21", "-x,y+1/2,-z * x+1/2,y+1/2,z"},
};

bool gesso_symmetry_find(gesso_symmetry *group, gesso_text name, int number, double gamma_degrees) {
    char packed[LONGEST_NAME + 1] = "";
    for (size_t i = 0, length = 0; i < name.length && name.start[i] != ':'; i++) {
        if (!gesso_is_space(name.start[i]) && length < LONGEST_NAME) {
            packed[length++] = gesso_to_upper(name.start[i]);
        }
    }
    /* Files write R for both settings, so the cell decides. */
    packed[0] = (char)(packed[0] == 'R' ? 'H' : packed[0]);
    bool is_hexagonal = fabs(gamma_degrees - 120) < 0.1;
    for (size_t i = 0; i < GESSO_COUNT(GROUPS); i++) {
        if (packed[0] ? !gesso_lists(GROUPS[i].names, packed) : GROUPS[i].number != number) {
            continue;
        }
        if (GROUPS[i].names[0] == 'H' && !is_hexagonal) {
            return gesso_symmetry_find(group, gesso_text_from(""),
                                       GROUPS[i].number + RHOMBOHEDRAL_OFFSET, gamma_degrees);
        }
        gesso_symmetry_parse(group, gesso_text_from(GROUPS[i].generators), NULL);
        gesso_symmetry_complete(group);
        return true;
    }
    return false;
}
