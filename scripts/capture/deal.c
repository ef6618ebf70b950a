/* Preloaded into a game, answers the game's own random calls with the numbers in the file $DEAL, so that we choose its mines.
   The file is opened and unlinked when it appears. Without it, and for the game's libraries, the real functions answer. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static int dealt(void *caller, unsigned *number) {
    static FILE *deal;
    Dl_info from, program;
    if (!dladdr(caller, &from) || !dladdr((void *)getauxval(AT_ENTRY), &program) || from.dli_fbase != program.dli_fbase)
        return 0;
    if (deal && fscanf(deal, "%u", number) == 1) return 1;
    if (!(deal = fopen(getenv("DEAL"), "r"))) return 0;
    unlink(getenv("DEAL"));
    return fscanf(deal, "%u", number) == 1;
}

#define CALLER __builtin_return_address(0)
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

int rand(void) {
    unsigned number;
    return dealt(CALLER, &number) ? (int)number : REAL(rand)();
}

int g_random_int_range(int low, int high) {
    unsigned number;
    return dealt(CALLER, &number) ? (int)number : REAL(g_random_int_range)(low, high);
}

/* Qt 5's QRandomGenerator::_fillRange(void *, void *) */
void _ZN16QRandomGenerator10_fillRangeEPvS0_(void *self, unsigned *start, unsigned *end) {
    if (end != start + 1 || !dealt(CALLER, start)) REAL(_ZN16QRandomGenerator10_fillRangeEPvS0_)(self, start, end);
}
