/* Jobs for the allocations that those of whole_jobs.h do not reach. Each writes out/0.png, though
 * not always a picture, leaves any cause of failure in `error`, and allocates nothing itself. */
#ifndef TESTS_FURTHER_JOBS_H
#define TESTS_FURTHER_JOBS_H

#include "base/memory.h"
#include "support/bcif_writer.h"
#include "support/map_files.h"
#include "support/server.h"
#include "whole_jobs.h"

#include <GLES3/gl3.h>
#include <endian.h>
#include <zlib.h>

#define SAMPLES GESSO_SOURCE_DIR "/fuzz/samples/"

static uint64_t digest;

static inline void add_to_digest(const void *items, size_t count, size_t item_size) {
    for (size_t i = 0; items && i < count * item_size; i++) {
        digest = digest * 0x100000001b3U + ((const uint8_t *)items)[i] + 1;
    }
}

#define DIGEST(items, count) add_to_digest(items, count, sizeof *(items))

static inline bool save_digest(bool ok) {
    FILE *file = ok ? fopen("out/0.png", "w") : NULL;
    ok = file && fwrite(&digest, sizeof digest, 1, file) == 1 && fclose(file) == 0;
    digest = 0;
    return ok;
}

/* Takes NULL. */
static inline bool digest_molecule(const gesso_molecule *molecule) {
    gesso_assembly *assembly =
        molecule ? gesso_assembly_create(&(gesso_assembly_desc){.molecule = molecule}, &error)
                 : NULL;
    if (assembly) {
        DIGEST(molecule->positions, molecule->atom_count);
        DIGEST(molecule->elements, molecule->atom_count);
        DIGEST(molecule->radii, molecule->atom_count);
        DIGEST(molecule->residue_indices, molecule->atom_count);
        DIGEST(molecule->bonds, molecule->bond_count);
        DIGEST(&molecule->has_secondary, 1);
        DIGEST(&molecule->has_cell, 1);
        DIGEST(&molecule->column_count, 1);
        DIGEST(&assembly->atom_count, 1);
    }
    gesso_assembly_destroy(assembly);
    return assembly != NULL;
}

/* Every frame of a file, which has top.xyz as its topology if it needs one. */
static inline bool read_frames(const char *path) {
    const char *topology = gesso_trajectory_needs_topology(path, NULL) ? "top.xyz" : NULL;
    gesso_trajectory *run = gesso_trajectory_create(
        &(gesso_trajectory_desc){path, .topology_path = topology, .reads_vectors = true}, &error);
    gesso_trajectory_status result = run ? GESSO_TRAJECTORY_MOVED : GESSO_TRAJECTORY_FAILED;
    for (size_t frame = 1; result >= GESSO_TRAJECTORY_MOVED; frame++) {
        result = digest_molecule(gesso_trajectory_molecule(run))
                     ? gesso_trajectory_read(run, frame, &error)
                     : GESSO_TRAJECTORY_FAILED;
    }
    gesso_trajectory_destroy(run);
    return save_digest(result == GESSO_TRAJECTORY_PAST_END);
}

static inline bool read_map(const char *path) {
    gesso_map *map = gesso_map_load(&(gesso_map_desc){.path = path}, &error);
    bool ok = map && (!map->molecule || digest_molecule(map->molecule));
    if (ok) {
        DIGEST(map->values, map->size[0] * map->size[1] * map->size[2]);
    }
    gesso_map_destroy(map);
    return save_digest(ok);
}

static inline bool download_entry(const char *path) {
    const char *cached = "cache/gesso/pdb/1abc.cif.gz";
    bool ok = read_frames(path);
    struct stat status;
    assert_true(stat(cached, &status) != 0 || (size_t)status.st_size == server.body_size);
    unlink(cached);
    return ok;
}

static inline bool generate_capsid(const char *unused) {
    (void)unused;
    gesso_molecule *capsid = gesso_molecule_generate(&error);
    bool ok = digest_molecule(capsid);
    gesso_molecule_destroy(capsid);
    return save_digest(ok);
}

static inline void digest_mesh(const gesso_mesh_data *mesh) {
    DIGEST(mesh->positions, mesh->vertex_count);
    DIGEST(mesh->normals, mesh->vertex_count);
    DIGEST(mesh->texcoords, mesh->vertex_count);
    DIGEST(mesh->tangents, mesh->vertex_count);
    DIGEST(mesh->colors, mesh->vertex_count);
    DIGEST(mesh->triangles, mesh->triangle_count);
}

static inline bool read_model(const char *path) {
    gesso_model *model = gesso_model_load(&(gesso_model_desc){.path = path}, &error);
    for (size_t i = 0; model && i < model->instance_count; i++) {
        digest_mesh(&model->meshes[model->instances[i].mesh]);
        DIGEST(model->materials[model->instances[i].material].base_color, 4);
        DIGEST(&model->image_count, 1);
    }
    bool ok = model != NULL;
    gesso_model_destroy(model);
    return save_digest(ok);
}

static inline bool make_shape(const char *unused) {
    (void)unused;
    gesso_mesh_data cube, smoothed = {0};
    bool ok = gesso_shape_make(&(gesso_shape_desc){0}, &cube, &error) &&
              gesso_mesh_data_make_normals(&cube, 0, &smoothed, &error);
    digest_mesh(&smoothed);
    gesso_mesh_data_release(&cube);
    gesso_mesh_data_release(&smoothed);
    return save_digest(ok);
}

static inline bool watch_file(const char *path) {
    gesso_watch *watch = gesso_watch_create(NULL, &error);
    bool ok = watch && gesso_watch_add(watch, path, &error);
    gesso_watch_destroy(watch);
    return save_digest(ok);
}

static inline bool wrap_a_hosts_framebuffer(const char *unused) {
    (void)unused;
    GLuint framebuffer, color;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    gesso_context *guest = gesso_context_create(&(gesso_context_desc){.hosted = true}, &error);
    gesso_target *target = guest ? gesso_target_wrap(guest, framebuffer, 1, 1, &error) : NULL;
    bool ok = target != NULL;
    gesso_target_destroy(target);
    gesso_context_destroy(guest);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &color);
    return save_digest(ok);
}

static inline bool set_uniforms(const char *name) {
    gesso_settings *settings = gesso_settings_create(&error);
    bool ok = settings && gesso_settings_set_floats(settings, name, (float[]){1}, 1, &error) &&
              gesso_settings_set_texture(settings, name, NULL, &error);
    gesso_settings_destroy(settings);
    return save_digest(ok);
}

static inline bool add_game(gesso_screen *screen, gesso_error *cause) {
    const float points[] = {0, 0, 9, 0, 3, 3, 0, 9, 1};
    gesso_node_shape_desc arrow = {GESSO_POLYGON, .points = points, .point_count = 4};
    gesso_lines_desc lines = {3, points, .is_joined = true};
    gesso_node *node = gesso_node_add_shape(screen->root, &arrow, cause);
    gesso_scene *scene =
        node ? gesso_screen_add_scene(screen, &(gesso_scene_desc){.no_occlusion = true}, cause)
             : NULL;
    return scene && gesso_node_tween(node, &(gesso_tween){node->position, .to = {20}}, cause) &&
           gesso_scene_add_lines(scene, &lines, cause) &&
           gesso_scene_add_emitter(scene, &(gesso_emitter_desc){.most = 4}, cause) &&
           gesso_screen_add_effect(screen, gesso_effect_shader("vignette"), cause);
}

static inline bool add_sprites(gesso_screen *screen, gesso_error *cause) {
    /* Enough for a software driver to take them as a crowd. */
    bool ok = true;
    for (int i = 0; ok && i < 4; i++) {
        ok = gesso_node_add_sprite(screen->root,
                                   &(gesso_sprite_desc){"quarters.png", .size = {48, 36}}, cause);
    }
    gesso_menu_desc menu = {&(gesso_menu_item){.text = "Go"}, 1, .place.position = {20, 20}};
    return ok && gesso_app_set_background(screen->app, "navy", cause) &&
           gesso_node_add_sprite(screen->root, &(gesso_sprite_desc){"a.ccz", .ramp = "heat"},
                                 cause) &&
           gesso_node_add_label(screen->root, "Hi", NULL, NULL, cause) && add_game(screen, cause) &&
           gesso_node_add_menu(screen->root, &menu, cause);
}

/* With no output it asks for a window, and there is no display. */
static inline bool run_sprites(const char *output) {
    gesso_app_desc app = {.width = 48, .height = 36, .refine = true, .samples = 2};
    app.headless = (gesso_app_headless){*output ? 2 : 0, .output = *output ? output : NULL};
    gesso_app_status status =
        gesso_screen_run(&app, &(gesso_screen_desc){.start = add_sprites}, &error);
    return *output ? status == GESSO_APP_OK : save_digest(status == GESSO_APP_NO_DISPLAY);
}

static const struct {
    bool (*run)(const char *text);
    const char *text;
} FURTHER_JOBS[] = {
    {read_frames, "ensemble.pdb"},
    {read_frames, SAMPLES "molecules/entry.pdb"},
    {read_frames, SAMPLES "molecules/entry.cif"},
    {read_frames, SAMPLES "molecules/links.cif"},
    {read_frames, SAMPLES "molecules/extended.sdf"},
    {read_frames, SAMPLES "molecules/frames.dump"},
    {read_frames, SAMPLES "molecules/charges.pqr"},
    {read_frames, SAMPLES "molecules/salt.cif"},
    {read_frames, SAMPLES "molecules/nitride.poscar"},
    {read_frames, SAMPLES "molecules/nitride.xdatcar"},
    {read_frames, SAMPLES "molecules/poses.pdbqt"},
    {read_frames, SAMPLES "molecules/water.data"},
    {read_frames, SAMPLES "molecules/water.prmtop"},
    {read_frames, SAMPLES "molecules/water.psf"},
    {read_frames, "listed.pdb"},
    {read_frames, "pairs.dump"},
    {read_frames, "unended.xyz"},
    {read_frames, "many.xyz"},
    {read_frames, "copies.cif"},
    {read_frames, "a.bcif"},
    {read_frames, "a.dcd"},
    {read_frames, "a.xtc"},
    {read_frames, "a.trr"},
    {read_frames, "a.nc"},
    {read_frames, "a.gsd"},
    {run_job, SAMPLES "molecules/water.psf|water.rst7|water.rst7|--frame|1|--no-ao"},
    {read_map, SAMPLES "maps/orbitals.cube"},
    {read_map, "coefficients.cif"},
    {read_map, "a.mtz"},
    {read_map, "a.ccp4"},
    {run_job, "a.tga"},
    {download_entry, "pdb:1abc"},
    {generate_capsid, ""},
    {read_model, SAMPLES "meshes/scan.ply"},
    {read_model, "two.obj"},
    {read_model, "full.off"},
    {read_model, "painted.off"},
    {read_model, "points.ply"},
    {read_model, "a.gltf"},
    {read_model, SAMPLES "meshes/everything.gltf"},
    {run_job, SAMPLES "meshes/everything.gltf|--time|0.5|--no-ao"},
    {make_shape, ""},
    {watch_file, "top.xyz"},
    {set_uniforms, "gain"},
    {run_sprites, "out/0.png"},
    {run_sprites, ""},
    {run_job, "a.ccz|--ramp|quarters.png|--effect|emboss|--size|17000x2|-o|link.jpg"},
    {run_job, "points.ply|--look|own.glsl|--no-ao|--spin|2|-o|link.mp4"},
    {run_job, "copies.cif|--style|spacefill|--spheres|gl|--no-ao|--depth|depth.pfm"},
    {run_job, "block.frag|--buffer|A=block.frag|--time|0.1|--set|maps[1]=quarters.png"},
    {run_job, "peptide.pdb|--shader|plain.frag|--color|copy"},
    {run_job,
     ("stray.pdb|--select|byres name CA or helix|--color|chain|--add|all;;residue|--no-ao")},
    {run_job, SAMPLES "molecules/salt.cif|--supercell|2x1x1|--type|Zn=1,red|--color|mol|--no-ao"},
    {run_job,
     (SAMPLES "molecules/forces.extxyz|--arrows|f|--color|column:site|--smooth|5|--align|all|"
              "--periodic|wrap|--no-ao|-o|link.mp4")},
    {run_job, "peptide.pdb|--style|surface|--add|resi 2;;red|--cut|plane|--zoom|6|--no-ao"},
    {run_job,
     ("peptide.pdb|a.dx|--map-style|solid|--map-color|atoms|--carve-around|resi 1-2|--cut|plane|"
      "--add|all;surface;red;pocket=resi 1;spacing=1|--no-ao")},
    {run_job, "a.dx|--map-color|radial|--cut|plane|--no-ao"},
    {wrap_a_hosts_framebuffer, ""}};

static inline void write_lines(const char *name, const char *head, const char *line, int count) {
    FILE *file = fopen(name, "w");
    require(file && fputs(head, file) >= 0, "cannot write %s", name);
    for (int i = 0; i < count; i++) {
        fputs(line, file);
    }
    assert_int_equal(fclose(file), 0);
}

static inline void write_big_endian(const char *name, uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        words[i] = htobe32(words[i]);
    }
    write_bytes(name, words, count * sizeof *words);
}

/* Two particles. The index has an entry for each name. */
static inline void write_gsd(void) {
    enum {
        INDEX = 256,
        NAMES = 320,
        COUNT = 384,
        POSITIONS = 392,
        SIZE = 416
    };
    uint64_t gsd[SIZE / 8] = {0x65DF65DF65DF65DF,
                              INDEX,
                              2,
                              NAMES,
                              1,
                              (uint64_t)2 << 48,
                              [INDEX / 8] = 0,
                              1,
                              COUNT,
                              0x0003000000000001,
                              0,
                              2,
                              POSITIONS,
                              0x0009000100000003,
                              [COUNT / 8] = 2,
                              0x3f800000 /* 1.0 */};
    const char names[] = "particles/N\0particles/position";
    memcpy((char *)gsd + 112, "hoomd", sizeof "hoomd");
    memcpy((char *)gsd + NAMES, names, sizeof names);
    write_bytes("a.gsd", gsd, sizeof gsd);
}

/* One frame of ten atoms at the origin. The DCD file has one fixed. */
static inline void write_trajectories(void) {
    write_lines("top.xyz", "10\n\n", "C 0 0 0\n", 10);
    uint32_t dcd[75] = {84, [10] = 1, [22] = 84, [25] = 4, 10, 4, 36, 1, 2,
                        3,  4,        5,         6,        7,  8, 9,  36};
    memcpy(&dcd[1], (char[]){'C', 'O', 'R', 'D'}, 4);
    for (int axis = 0; axis < 3; axis++) {
        dcd[39 + 12 * axis] = dcd[50 + 12 * axis] = 40;
    }
    write_bytes("a.dcd", dcd, sizeof dcd);
    uint32_t xtc[25] = {1995, 10, [13] = 10, 0x447a0000 /* 1000.0 */, [21] = 9, 8};
    write_big_endian("a.xtc", xtc, GESSO_COUNT(xtc));
    uint32_t trr[81] = {1993, [13] = 120, 120, 0, 10};
    write_big_endian("a.trr", trr, GESSO_COUNT(trr));
    /* "CDF", a dimension of 30, and the variable "coordinates". */
    uint32_t netcdf[52] = {0x43444601, 0,          10,         1, 0, 30, 0, 0, 11,  1, 11,
                           0x636f6f72, 0x64696e61, 0x74657300, 1, 0, 0,  0, 5, 120, 88};
    write_big_endian("a.nc", netcdf, GESSO_COUNT(netcdf));
    write_text("water.rst7",
               "\n3\n   0.0000000   0.0000000   0.0000000   0.9600000   0.0000000   0.0000000\n"
               "   0.0000000   0.9600000   0.0000000\n");
    write_gsd();
}

static inline float slope(double x, double y, double z) {
    return (float)(x + y + z);
}

static inline void write_maps(void) {
    write_ccp4("a.ccp4", (ccp4_desc){{4, 2, 4},
                                     .period = {4, 4, 4},
                                     .space_group = 4,
                                     .operators = "X,Y,Z * -X,Y+1/2,-Z",
                                     .value_at = slope});
    write_text("coefficients.cif", read_bytes(SAMPLES "maps/coefficients.sf-cif", NULL));
    const char *records[] = {"NCOL 5 1 0",   "CELL 9 9 12 90 90 90", "SYMM X,Y,Z",
                             "COLUMN H H",   "COLUMN K H",           "COLUMN L H",
                             "COLUMN FWT F", "COLUMN PHWT P",        "END"};
    /* The records start at word 26, after one reflection. */
    const char head[80] = "MTZ \32\0\0\0DA";
    FILE *file = fopen("a.mtz", "w");
    require(file, "cannot write a.mtz");
    fwrite(head, 1, sizeof head, file);
    fwrite((float[]){1, 0, 2, 9, 0}, sizeof(float), 5, file);
    for (size_t i = 0; i < GESSO_COUNT(records); i++) {
        fprintf(file, "%-80s", records[i]);
    }
    assert_int_equal(fclose(file), 0);
}

static inline void write_molecules(void) {
    const char *pair = "ATOM      1  CA  GLY A   1       0.000   0.000   0.000\n"
                       "ATOM      2  CA  GLY B   2       9.000   0.000   0.000\n";
    write_text("ensemble.pdb",
               formatted("MODEL\n%sENDMDL\nMODEL\n%sENDMDL\nCONECT 1 2\n", pair, pair));
    write_text("stray.pdb", formatted("%sATOM     11  CA  GLY B   1    9000.000   0.000   0.000\n"
                                      "HETATM   12  O   HOH B   2       0.000   0.000   0.000\n",
                                      read_bytes("peptide.pdb", NULL)));
    write_text("listed.pdb", formatted("REMARK 350 APPLY THE FOLLOWING TO CHAINS: A, B, C, D\n"
                                       "REMARK 350 BIOMT1 1 1 0 0 0\nREMARK 350 BIOMT2 1 0 1 0 0\n"
                                       "REMARK 350 BIOMT3 1 0 0 1 0\n%s",
                                       pair));
    write_lines("pairs.dump", "ITEM: NUMBER OF ATOMS\n10\nITEM: ATOMS mol x y\n", "1 0 0\n2 0 0\n",
                5);
    write_text("unended.xyz", "1\n\nC 0 0 0\n1\n\nC 1 0 0");
    /* Long enough to be parsed in slices. */
    write_lines("many.xyz", "300\n\n", formatted("C 0 0 0%1000s\n", ""), 300);
    const char *sample = read_bytes(SAMPLES "molecules/entry.cif", NULL);
    const char *product = strstr(sample, "'(1-2)(1,2)'");
    write_text("copies.cif",
               formatted("%.*s\n;(1-2,1-2,1-2)(1-2,1-2,1-2)(1-2,1-2,1-2)(1-2,1-2,1-2)\n;%s",
                         (int)(product - sample), sample, product + strlen("'(1-2)(1,2)'")));
    write_bcif("a.bcif", 1,
               BCIF_COLUMN("Cartn_x", "01", BCIF_BYTES(1), "") "," BCIF_COLUMN(
                   "Cartn_y", "02", BCIF_BYTES(1),
                   "") "," BCIF_COLUMN("Cartn_z", "00",
                                       "{'kind':'StringArray','stringData':'3','offsets':'#0001','"
                                       "offsetEncoding':[" BCIF_BYTES(
                                           4) "],'dataEncoding':[" BCIF_BYTES(1) "]}",
                                       ""));
    size_t size;
    const char *entry = read_bytes("ions.cif.gz", &size);
    reply("200 OK", entry, size);
}

static inline void write_meshes(void) {
    write_text("two.obj",
               "mtllib all.mtl\nv 9 9 9\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\n"
               "vn 0 0 1\nusemtl glass\nf 2/1/1 3/1/1 4/1/1\nusemtl mapped\nf 2 3 5\n"
               "f 2 5 4\n");
    write_text("full.off", "STCNOFF\n1 0 0\n0 0 0 0 0 1 255 0 0 0 0\n");
    write_text("painted.off", "OFF\n4 1 0\n9 9 9\n0 0 0\n1 0 0\n0 1 0\n3 1 2 3 1 0 0\n");
    write_text("points.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\n"
                             "property float y\nproperty float z\nproperty float s\n"
                             "property float t\nend_header\n0 0 0 0 0\n1 0 0 0 0\n");
    /* Every attribute is read from the same twelve numbers. The joints follow them. */
    write_bytes("a.bin", (float[16]){1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}, 16 * sizeof(float));
    char *text = (char *)formatted(
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,1]}],"
        "'nodes':[{'mesh':0,'skin':0},{}],'skins':[{'joints':[1],'inverseBindMatrices':4}],"
        "'buffers':[{'uri':'a.bin','byteLength':64}],'bufferViews':[{'buffer':0,'byteLength':64}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC4'},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2'},"
        "{'bufferView':0,'componentType':5121,'count':3,'type':'VEC4','byteOffset':48},"
        "{'bufferView':0,'componentType':5126,'count':1,'type':'MAT4'}],"
        "'images':[{'uri':'data:image/png;base64,aW5zaWRl'}],'textures':[{'source':0}],"
        "'materials':[{'emissiveTexture':{'index':0}}],'meshes':[{'primitives':["
        "{'material':0,'attributes':{'POSITION':0,'NORMAL':0,'TANGENT':1,'TEXCOORD_0':2,"
        "'COLOR_0':1,'WEIGHTS_0':1,'JOINTS_0':3}},{'material':0,'attributes':{'POSITION':0}}]}]}");
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    write_text("a.gltf", text);
}

/* PVRTC in a version 2 PVR file, in a CCZ file. */
static inline void write_ccz(void) {
    const uint32_t pvr[21] = {52, 8, 8, 0, 0x19, [11] = 0x21525650, 1, 0x1b1b1b1b, 0xfc1f83e0};
    uint8_t ccz[256] = {'C', 'C', 'Z', '!', [15] = sizeof pvr};
    uLongf size = sizeof ccz - 16;
    assert_int_equal(compress(ccz + 16, &size, (const uint8_t *)pvr, sizeof pvr), Z_OK);
    write_bytes("a.ccz", ccz, 16 + size);
}

/* A group's set-up, whose tear-down is stop_server(). */
static inline int write_further_inputs(void **state) {
    if (write_job_inputs(state) || start_server(state)) {
        return 1;
    }
    write_trajectories();
    write_molecules();
    write_meshes();
    write_maps();
    write_ccz();
    write_bytes("a.tga", (uint8_t[]){0, 0, 3, [12] = 2, 0, 1, 0, 8, 0, 0, 255}, 20);
    write_text("own.glsl", "vec3 look(Surface surface) { return surface.normal; }\n");
    write_text("block.frag", "uniform Host { float time; }; uniform sampler2D maps[2];\n"
                             "void mainImage(out vec4 c, vec2 p) {\n"
                             "c = texture(maps[0], p) + texture(maps[1], p) * time; }\n");
    write_text("plain.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 1); }\n");
    /* In place of ffmpeg, which takes long to start. The movie is then the frames themselves. */
    const char *encoder = write_text("encoder", "#!/bin/sh\nexec cat\n");
    return chmod(encoder, 0700) || setenv("GESSO_FFMPEG", encoder, 1) ||
           setenv("SDL_VIDEODRIVER", "dummy", 1) || symlink("out/0.png", "link.mp4") ||
           symlink("out/0.png", "link.jpg");
}

#endif
