// Parsing allocates nothing. This program's allocator takes the place of glibc's, and counts the calls.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>

#include "support.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

static volatile long allocations;

void *malloc(size_t size) { return allocations++, __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return allocations++, __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return allocations++, __libc_realloc(old, size); }
int posix_memalign(void **out, size_t alignment, size_t size) {
    allocations++;
    *out = __libc_memalign(alignment, size);
    return *out == NULL;
}

static const char TEXT[] = "Floods cut the road from Sylhet to Sunamganj, 12 km NNE of Chico, at 24.9012N 91.8731E. "
                           "Smoke at Nelson St & Union St and 326 Union Street. В Оренбурге поднимается вода. 東京で地震。\n";

static long areas;

static int count_area(void *context, const toposift_area *area) {
    (void)context, (void)area;
    areas++;
    return 0;
}

static int count(void *context, const toposift_mention *mention) {
    if (mention->place) OK(toposift_place_areas(mention->place, count_area, NULL));
    *(long *)context += mention->place != NULL;
    return 0;
}

static void count_focus(void *context, const toposift_place *place) { *(long *)context += place != NULL; }

static void parse_without_allocating(toposift_parser *parser) {
    static char long_text[40 * sizeof TEXT];
    long_text[0] = 0;
    for (int copy = 0; copy < 40; copy++) strcat(long_text, TEXT);
    long before = allocations, places = 0;
    OK(toposift_parse(parser, TEXT, strlen(TEXT), count, count_focus, &places));
    OK(toposift_parse(parser, long_text, strlen(long_text), count, count_focus, &places));
    EXPECT(toposift_parse(parser, "\xff", 1, count, count_focus, &places) == TOPOSIFT_STATUS_ENCODING);
    EXPECT(allocations == before);
    EXPECT(places > 80);
}

static void *on_another_thread(void *parser) {
    OK(toposift_parse(parser, "", 0, NULL, NULL, NULL));
    parse_without_allocating(parser);
    return NULL;
}

// The arguments are a pack with streets, and one with boundaries around Sylhet.
int main(int argc, char **argv) {
    toposift_builder *builder;
    toposift_engine *engine;
    toposift_parser *parser;
    toposift_home home = {.size = sizeof home, .lat = -3.6, .lon = 39.8, .radius_km = 15};
    EXPECT(argc == 3);
    OK(toposift_builder_new(&builder));
    OK(toposift_builder_add_gazetteer(builder, argv[1]));
    OK(toposift_builder_add_gazetteer(builder, argv[2]));
    OK(toposift_engine_new(builder, &engine));
    long before = allocations;
    OK(toposift_parser_new(engine, &parser));
    // Or else the library does not use this allocator, and the rest shows nothing.
    EXPECT(allocations > before);

    before = allocations;
    OK(toposift_engine_areas_at(engine, 24.9, 91.87, count_area, NULL));
    EXPECT(areas == 3 && allocations == before);
    parse_without_allocating(parser);
    EXPECT(areas > 80);
    OK(toposift_parser_set_home(parser, &home));
    parse_without_allocating(parser);
    pthread_t thread;
    EXPECT(!pthread_create(&thread, NULL, on_another_thread, parser) && !pthread_join(thread, NULL));
    parse_without_allocating(parser);
}
