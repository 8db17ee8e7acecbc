/* Animations of nodes' translations, rotations, scales and morph weights. */
#include "formats/mesh/gltf/gltf.h"

static const struct {
    const char *path;
    size_t first_value, width; /* weights are as wide as the node's mesh has targets */
} TARGETS[] = {{"translation", GESSO_TRANSLATION, 3},
               {"rotation", GESSO_ROTATION, 4},
               {"scale", GESSO_SCALE, 3},
               {"weights", GESSO_WEIGHTS, 0}};

static void read_times(const gesso_gltf_item *sampler, gesso_channel *channel) {
    gesso_gltf *file = sampler->file;
    gesso_gltf_require(sampler, "input");
    gesso_gltf_accessor input = gesso_gltf_access(sampler, "input", 1, 1);
    const float *times = channel->times =
        gesso_gltf_keep_floats(file, &input, (gesso_gltf_picks){.count = input.count});
    channel->key_count = input.count;
    if (!times || input.has_rising_times) {
        return;
    }
    bool rises = input.count > 0;
    for (size_t i = 1; i < input.count; i++) {
        rises &= times[i] >= times[i - 1];
    }
    file->accessors[input.index].has_rising_times =
        rises || gesso_gltf_fail(sampler, "its input has no times, or they go backwards");
}

static void read_keys(const gesso_gltf_item *sampler, bool is_weights, gesso_channel *channel) {
    static const char *const INTERPOLATIONS[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    channel->interpolation =
        (gesso_interpolation)gesso_gltf_choice(sampler, "interpolation", INTERPOLATIONS);
    gesso_gltf_require(sampler, "output");
    size_t width = is_weights ? 1 : channel->width;
    gesso_gltf_accessor output = gesso_gltf_access(sampler, "output", width, width);
    uint64_t needed = (uint64_t)channel->key_count * (channel->width / width) *
                      (channel->interpolation == GESSO_INTERPOLATE_CUBIC ? 3 : 1);
    if (output.count != needed) {
        gesso_gltf_fail(sampler, "its output has %zu elements, where %zu times need %llu",
                        output.count, channel->key_count, (unsigned long long)needed);
    }
    channel->keys =
        gesso_gltf_keep_floats(sampler->file, &output, (gesso_gltf_picks){.count = output.count});
}

/* Leaves the channel's width at 0 if it moves nothing that is read, as that of an extension. */
static void read_channel(const gesso_gltf_item *animation, size_t index, gesso_channel *channel) {
    gesso_gltf *file = animation->file;
    gesso_gltf_item item = gesso_gltf_element(animation, "channels", index);
    size_t number = gesso_gltf_required_size(&item, "sampler");
    gesso_gltf_item sampler = gesso_gltf_element(animation, "samplers", number);
    if (!sampler.json) {
        gesso_gltf_fail(&item, "sampler names samplers[%zu], but the animation has %zu", number,
                        gesso_gltf_length(animation, "samplers"));
    }
    *channel = (gesso_channel){0};
    read_times(&sampler, channel);
    gesso_gltf_require(&item, "target");
    gesso_gltf_item target = gesso_gltf_member(&item, "target");
    const char *path = gesso_gltf_text(&target, "path", "");
    size_t node = gesso_gltf_index(&target, "node", "nodes");
    size_t kind = 0;
    while (kind < GESSO_COUNT(TARGETS) && strcmp(path, TARGETS[kind].path) != 0) {
        kind++;
    }
    if (node == GESSO_NONE || kind == GESSO_COUNT(TARGETS)) {
        return;
    }
    const gesso_rig_node *moved = &file->rig->nodes[node];
    bool is_weights = TARGETS[kind].first_value == GESSO_WEIGHTS;
    channel->first_value = moved->first_value + TARGETS[kind].first_value;
    channel->width = is_weights ? moved->weight_count : TARGETS[kind].width;
    channel->is_rotation = TARGETS[kind].first_value == GESSO_ROTATION;
    if (!is_weights) {
        gesso_gltf_decompose(file, node);
    }
    /* The charge bounds the time that a pose takes. */
    if (channel->width > 0 && gesso_gltf_charge(file, channel->width, sizeof(double))) {
        read_keys(&sampler, is_weights, channel);
    }
}

void gesso_gltf_read_animations(gesso_gltf *file) {
    gesso_rig *rig = file->rig;
    size_t count = rig->animation_names.count = gesso_gltf_count(file, "animations");
    rig->animation_names.items = gesso_gltf_keep(file, count, sizeof(char *));
    rig->animations = gesso_gltf_keep(file, count, sizeof *rig->animations);
    rig->durations = gesso_gltf_keep(file, count, sizeof *rig->durations);
    for (size_t i = 0; !file->has_failed && i < count; i++) {
        gesso_gltf_item item = gesso_gltf_at(file, "animations", i);
        gesso_animation *animation = &rig->animations[i];
        size_t stated = gesso_gltf_length(&item, "channels");
        rig->animation_names.items[i] = gesso_gltf_keep_name(&item);
        animation->channels = gesso_gltf_keep(file, stated, sizeof *animation->channels);
        for (size_t k = 0; !file->has_failed && k < stated; k++) {
            gesso_channel *channel = &animation->channels[animation->channel_count];
            read_channel(&item, k, channel);
            if (!file->has_failed) {
                rig->durations[i] = fmax(rig->durations[i], channel->times[channel->key_count - 1]);
                animation->channel_count += channel->width > 0;
            }
        }
    }
}
