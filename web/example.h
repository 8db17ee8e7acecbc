/* Put before each example, so that all can be one program: its main() gets the linker's name in
 * EXAMPLE. To C it is still main(), which returns 0 at its end. */
#define main(...)                                                                                  \
    main(__VA_ARGS__) __asm__(EXAMPLE);                                                            \
    int main(__VA_ARGS__)
