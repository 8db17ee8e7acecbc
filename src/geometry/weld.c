#include "geometry/weld.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A block's table and keys fit the processor's second cache. */
    BLOCK_TRIANGLES = 8192,
    BLOCK_CORNERS = 3 * BLOCK_TRIANGLES,
    BLOCK_SLOTS = 1 << 16,
    PREFETCH_DISTANCE = 16
};

static inline gesso_key load_key(const void *keys, size_t index) {
    const uint32_t negative_zero = 0x80000000U;
    gesso_key key;
    for (size_t i = 0; i < 3; i++) {
        uint32_t word;
        memcpy(&word, (const char *)keys + index * sizeof key + i * sizeof word, sizeof word);
        key.words[i] = word == negative_zero ? 0 : word;
    }
    return key;
}

static inline bool keys_equal(gesso_key a, gesso_key b) {
    return !((a.words[0] ^ b.words[0]) | (a.words[1] ^ b.words[1]) | (a.words[2] ^ b.words[2]));
}

/* The multipliers are arbitrary odd numbers. Round floats differ only in their high bits, which
 * the fold brings down. */
static inline size_t hash_key(gesso_key key) {
    uint64_t mixed = key.words[0] * 0x9e3779b97f4a7c15U + key.words[1] * 0xc2b2ae3d27d4eb4fU +
                     key.words[2] * 0xd6e8feb86659fd93U;
    return (size_t)(((mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U) >> 32);
}

bool gesso_find_first_equal(const void *keys, size_t count, uint32_t *first, gesso_error *error) {
    size_t mask = 1;
    while (mask < count + count / 2) {
        mask = 2 * mask + 1;
    }
    /* A slot holds an index plus one. Its spare high bits hold some of the hash, so that most
     * other keys are passed over without being fetched. */
    uint32_t *slots = gesso_allocate(mask + 1, sizeof *slots, error);
    if (!slots) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        size_t ahead = GESSO_MIN(index + PREFETCH_DISTANCE, count - 1);
        __builtin_prefetch(&slots[hash_key(load_key(keys, ahead)) & mask]);
        gesso_key key = load_key(keys, index);
        size_t hash = hash_key(key);
        size_t slot = hash & mask;
        while (slots[slot] && ((slots[slot] ^ hash) > mask ||
                               !keys_equal(key, load_key(keys, (slots[slot] & mask) - 1)))) {
            slot = (slot + 1) & mask;
        }
        if (!slots[slot]) {
            slots[slot] = (uint32_t)((hash & ~mask) | (index + 1));
        }
        first[index] = (uint32_t)(slots[slot] & mask) - 1;
    }
    free(slots);
    return true;
}

/* Neighbours in a file mostly share their corners, so blocks are welded on their own, in parallel
 * and in cache, and only the keys that are left go through one large table. */
typedef struct block {
    gesso_key *keys;
    size_t key_count, first_key;
} block;

typedef struct block_scratch {
    uint16_t slots[BLOCK_SLOTS];
    gesso_key keys[BLOCK_CORNERS];
} block_scratch;

typedef struct welding {
    const char *source;
    size_t stride_bytes, triangle_count, block_count;
    block *blocks;
    block_scratch *scratch;
    uint32_t *numbers; /* the final number of each key that the blocks left */
    gesso_welded *result;
} welding;

static void weld_block(void *user, size_t index, size_t thread) {
    const welding *work = user;
    block_scratch *scratch = &work->scratch[thread];
    memset(scratch->slots, 0, sizeof scratch->slots);
    size_t end = GESSO_MIN((index + 1) * BLOCK_TRIANGLES, work->triangle_count);
    uint16_t count = 0;
    for (size_t triangle = index * BLOCK_TRIANGLES; triangle < end; triangle++) {
        for (size_t corner = 0; corner < 3; corner++) {
            gesso_key key = load_key(work->source + triangle * work->stride_bytes, corner);
            size_t slot = hash_key(key) % BLOCK_SLOTS;
            while (scratch->slots[slot] &&
                   !keys_equal(key, scratch->keys[scratch->slots[slot] - 1])) {
                slot = (slot + 1) % BLOCK_SLOTS;
            }
            if (!scratch->slots[slot]) {
                scratch->keys[count++] = key;
                scratch->slots[slot] = count;
            }
            work->result->triangles[triangle][corner] = scratch->slots[slot] - 1U;
        }
    }
    block *done = &work->blocks[index];
    done->keys = gesso_allocate_aligned(count, sizeof *done->keys, NULL);
    done->key_count = count;
    if (done->keys) {
        memcpy(done->keys, scratch->keys, count * sizeof *done->keys);
    }
}

static void renumber_block(void *user, size_t index, size_t thread) {
    (void)thread;
    const welding *work = user;
    const uint32_t *numbers = work->numbers + work->blocks[index].first_key;
    uint32_t *corners = (uint32_t *)work->result->triangles;
    size_t end = GESSO_MIN((index + 1) * BLOCK_CORNERS, 3 * work->triangle_count);
    for (size_t corner = index * BLOCK_CORNERS; corner < end; corner++) {
        corners[corner] = numbers[corners[corner]];
    }
}

static bool join_blocks(welding *work, gesso_error *error) {
    size_t total = 0;
    for (size_t i = 0; i < work->block_count; i++) {
        if (!work->blocks[i].keys) {
            return gesso_fail_memory(error);
        }
        work->blocks[i].first_key = total;
        total += work->blocks[i].key_count;
    }
    gesso_key *keys = work->result->keys = gesso_allocate(total, sizeof *keys, error);
    uint32_t *numbers = work->numbers = gesso_allocate(total, sizeof *numbers, error);
    if (!keys || !numbers) {
        return false;
    }
    for (size_t i = 0; i < work->block_count; i++) {
        const block *part = &work->blocks[i];
        memcpy(keys + part->first_key, part->keys, part->key_count * sizeof *keys);
    }
    if (!gesso_find_first_equal(keys, total, numbers, error)) {
        return false;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < total; i++) {
        keys[count] = keys[i];
        numbers[i] = numbers[i] == i ? count++ : numbers[numbers[i]];
    }
    work->result->key_count = count;
    gesso_parallel_for(work->block_count, renumber_block, work);
    return true;
}

bool gesso_weld_triangles(const void *triangles, size_t stride_bytes, size_t count,
                          gesso_welded *welded, gesso_error *error) {
    welding work = {.source = triangles,
                    .stride_bytes = stride_bytes,
                    .triangle_count = count,
                    .block_count = gesso_divide_up(count, BLOCK_TRIANGLES),
                    .result = welded};
    *welded = (gesso_welded){.triangles = gesso_allocate(count, sizeof(uint32_t[3]), error)};
    work.blocks = gesso_allocate(work.block_count, sizeof *work.blocks, error);
    work.scratch = gesso_allocate_aligned(gesso_thread_count(), sizeof *work.scratch, error);
    bool ok = welded->triangles && work.blocks && work.scratch;
    if (ok) {
        gesso_parallel_for(work.block_count, weld_block, &work);
        ok = join_blocks(&work, error);
    }
    for (size_t i = 0; work.blocks && i < work.block_count; i++) {
        free(work.blocks[i].keys);
    }
    free(work.blocks);
    free(work.scratch);
    free(work.numbers);
    if (!ok) {
        free(welded->keys);
        free(welded->triangles);
        *welded = (gesso_welded){0};
    }
    return ok;
}
