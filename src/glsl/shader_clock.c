#include <gesso/shader_inputs.h>

#include <time.h>

void gesso_shader_clock_advance(gesso_shader_clock *clock, double seconds) {
    clock->delta_seconds = (float)(seconds - clock->seconds);
    clock->seconds = seconds;
    clock->frame++;
    clock->is_live = true;
    struct timespec now;
    struct tm local;
    if (timespec_get(&now, TIME_UTC) && localtime_r(&now.tv_sec, &local)) {
        clock->date[0] = (float)local.tm_year + 1900;
        clock->date[1] = (float)local.tm_mon;
        clock->date[2] = (float)local.tm_mday;
        clock->date[3] = (float)(local.tm_hour * 3600 + local.tm_min * 60 + local.tm_sec) +
                         (float)now.tv_nsec * 1e-9F;
    }
}
