/* The inputs that are named on the command line, and in the list of --inputs. */
#ifndef CLI_INPUT_LIST_H
#define CLI_INPUT_LIST_H

#include <gesso/base.h>

/* All zero is empty. It owns the paths. */
typedef struct input_list {
    char **paths;
    size_t count;
} input_list;

bool input_list_add(input_list *list, const char *name, gesso_error *error);
/* Adds the names in a file, one a line; "-" is standard input. */
bool input_list_read(input_list *list, const char *path, gesso_error *error);
void input_list_release(input_list *list);

#endif
