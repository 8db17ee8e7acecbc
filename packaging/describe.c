/* describe man|bash|zsh|types TEMPLATE OUTPUT: copies the template, with the command's options in
 * place of the line that holds "@OPTIONS@". */
#include <gesso/options.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char WORD_LETTERS[] = "abcdefghijklmnopqrstuvwxyz-";

static bool accepts(const gesso_option *option, const char *word) {
    gesso_options *scratch = gesso_options_create(NULL, NULL);
    bool is_accepted = scratch && gesso_options_set(scratch, option->name, word, NULL);
    gesso_options_destroy(scratch);
    return is_accepted;
}

static bool takes_file(const gesso_option *option) {
    return option->kind == GESSO_OPTION_PATH;
}

/* Whether the word stands alone between two marks of a list, as "heat" does in "toon, heat, or". */
static bool is_list_item(const char *text, const char *word, size_t length) {
    bool starts = word == text || (word - text >= 2 && strchr(",:", word[-2]));
    return starts && word[length] == ',';
}

static void print_words_of(FILE *out, const gesso_option *option, const char *text,
                           bool only_items) {
    for (const char *at = text; (at = strpbrk(at, WORD_LETTERS)) != NULL;) {
        size_t length = strspn(at, WORD_LETTERS);
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        if ((!only_items || is_list_item(text, at, length)) && accepts(option, word)) {
            fprintf(out, " %s", word);
        }
        at += length;
    }
}

/* The words in an option's own texts that its reader accepts. Where the reader cannot tell, they
 * are the keywords among the value's alternatives, and the names that the help lists. */
static void print_choices(FILE *out, const gesso_option *option) {
    bool accepts_anything = accepts(option, "nonsense");
    if (strchr(option->value, '|')) {
        print_words_of(out, option, option->value, false);
    }
    if (!strstr(option->value, "EXPR") && (!accepts_anything || strstr(option->value, "NAME"))) {
        print_words_of(out, option, option->help, accepts_anything);
    }
}

static void print_roff(FILE *out, const char *text) {
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\\' ? "\\e"
                                             : NULL;
        fputs(escape ? escape : (char[]){*text, '\0'}, out);
    }
}

static void print_man(FILE *out, const gesso_option *option) {
    if (option->heading) {
        fputs(".SS ", out);
        print_roff(out, option->heading);
        fputc('\n', out);
    }
    fputs(".TP\n", out);
    if (option->letter) {
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    }
    fputs("\\fB\\-\\-", out);
    print_roff(out, option->name);
    fputs(option->value ? " \\fI" : "", out);
    print_roff(out, option->value ? option->value : "");
    fputs("\\fR\n\\&", out);
    print_roff(out, option->help);
    if (option->default_text) {
        fputs(" (default: ", out);
        print_roff(out, option->default_text);
        fputc(')', out);
    }
    fputc('\n', out);
}

typedef void spelling_printer(FILE *out, const gesso_option *option, const char *spelling);

static void print_spellings(FILE *out, const gesso_option *option, spelling_printer *print) {
    char spelling[64];
    snprintf(spelling, sizeof spelling, "--%s", option->name);
    print(out, option, spelling);
    if (option->letter) {
        print(out, option, (char[]){'-', option->letter, '\0'});
    }
}

static void print_bash_spelling(FILE *out, const gesso_option *option, const char *spelling) {
    fprintf(out, "        [%s]='", spelling);
    if (option->value) {
        fputs(takes_file(option) ? "file" : "word", out);
        print_choices(out, option);
    }
    fputs(option->value ? "'\n" : "flag'\n", out);
}

static void print_bash(FILE *out, const gesso_option *option) {
    print_spellings(out, option, print_bash_spelling);
}

/* Within single quotes, in a specification for _arguments. */
static void print_zsh_text(FILE *out, const char *text) {
    for (; *text; text++) {
        fputs(*text == '\'' ? "'\\'" : strchr("[]:\\", *text) ? "\\" : "", out);
        fputc(*text, out);
    }
}

static void print_zsh_spelling(FILE *out, const gesso_option *option, const char *spelling) {
    const char *joint = !option->value ? "" : spelling[1] == '-' ? "=" : "+";
    fprintf(out, "    '*%s%s[", spelling, joint);
    print_zsh_text(out, option->help);
    fputc(']', out);
    if (option->value) {
        fputc(':', out);
        print_zsh_text(out, option->value);
        fputs(":{compadd --", out);
        print_choices(out, option);
        fputs(takes_file(option) ? " || _files}" : "}", out);
    }
    fputs("'\n", out);
}

static void print_zsh(FILE *out, const gesso_option *option) {
    print_spellings(out, option, print_zsh_spelling);
}

/* A member of an interface in TypeScript, with its name in camel case. */
static void print_type(FILE *out, const gesso_option *option) {
    static const char *const types[] = {[GESSO_OPTION_SWITCH] = "boolean",
                                        [GESSO_OPTION_INTEGER] = "number",
                                        [GESSO_OPTION_NUMBER] = "number",
                                        [GESSO_OPTION_NUMBER_OR_TEXT] = "number | string",
                                        [GESSO_OPTION_NUMBERS] = "readonly number[] | string",
                                        [GESSO_OPTION_SIZE] = "readonly number[] | string",
                                        [GESSO_OPTION_TEXT] = "string",
                                        [GESSO_OPTION_PATH] = "string"};
    if (option->is_local || strcmp(option->name, "size") == 0) {
        return;
    }
    fprintf(out, "    /** %s: %s */\n    ", option->value ? option->value : "A switch",
            option->help);
    for (const char *at = option->name; *at; at++) {
        fputc(*at == '-' ? toupper(*++at) : *at, out);
    }
    fprintf(out, option->repeats ? "?: Repeated<%s> | null;\n" : "?: %s | null;\n",
            types[option->kind]);
}

typedef void row_printer(FILE *out, const gesso_option *option);

static row_printer *printer_for(const char *kind) {
    return strcmp(kind, "man") == 0     ? print_man
           : strcmp(kind, "bash") == 0  ? print_bash
           : strcmp(kind, "zsh") == 0   ? print_zsh
           : strcmp(kind, "types") == 0 ? print_type
                                        : NULL;
}

static void fill_template(FILE *in, FILE *out, row_printer *print) {
    for (char line[256]; fgets(line, sizeof line, in);) {
        if (!strstr(line, "@OPTIONS@")) {
            fputs(line, out);
            continue;
        }
        for (size_t i = 0; gesso_option_at(i); i++) {
            print(out, gesso_option_at(i));
        }
    }
}

int main(int argc, char **argv) {
    row_printer *print = argc == 4 ? printer_for(argv[1]) : NULL;
    if (!print) {
        fputs("Usage: describe man|bash|zsh|types TEMPLATE OUTPUT\n", stderr);
        return EXIT_FAILURE;
    }
    if (!freopen(argv[2], "r", stdin) || !freopen(argv[3], "w", stdout)) {
        perror("describe");
        return EXIT_FAILURE;
    }
    fill_template(stdin, stdout, print);
    return fflush(stdout) != 0 || ferror(stdin) ? EXIT_FAILURE : EXIT_SUCCESS;
}
