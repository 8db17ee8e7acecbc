// What cmake/web.cmake has Emscripten export. The bundler says which program this is.
declare module "program" {
    export interface Runtime {
        HEAPU32: Uint32Array;
        FS: {
            mkdirTree(path: string): void;
            chdir(path: string): void;
            readdir(path: string): string[];
            analyzePath(path: string): { exists: boolean };
            unlink(path: string): void;
            readFile(path: string): Uint8Array<ArrayBuffer>;
            writeFile(path: string, data: Uint8Array, options: { canOwn: boolean }): void;
        };
        ccall(name: string, result: "number", types: string[], values: number[],
              options: { async: true }): Promise<number>;
        allocateUTF8(text: string): number;
        UTF8ToString(address: number): string;
        _malloc(size: number): number;
        _free(address: number): void;
        _web_ask(request: number): number;
    }

    export default function create(settings: {
        host: object;
        locateFile(name: string): string;
        print(line: string): void;
        printErr(line: string): void;
        instantiateWasm(imports: WebAssembly.Imports,
                        take: (instance: WebAssembly.Instance) => void): object;
    }): Promise<Runtime>;
}
