import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
    js.configs.recommended,
    {
        files: ["*.ts"],
        extends: typescript.configs.strictTypeChecked,
        languageOptions: { parserOptions: { projectService: true } },
    },
    // The build fills in its options.
    { files: ["api.d.ts"], rules: { "@typescript-eslint/no-empty-object-type": "off" } },
    // These hand functions to a page, and so have both sets of globals.
    { files: ["tests/*.js", "bench/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
    { ignores: ["tests/*.ts"] },
);
