// Each function's promises and refusals. It runs in tests/data, for the small pack and model there.

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <pthread.h>

#include "support.h"

#define FAILS(call, status, words) EXPECT((call) == TOPOSIFT_STATUS_##status && strstr(toposift_error_message(), words))

static const char COAST[] = "We are in Kalama, heading to Port Ember then Lower Tamsa.";

typedef struct {
    char text[1000];
} names;

static int note_name(void *context, const toposift_mention *mention) {
    char *text = ((names *)context)->text;
    const toposift_place *place = mention->place;
    if (place) {
        sprintf(text + strlen(text), "%.*s/%.*s%.*s;", (int)place->name.length, place->name.data,
                (int)place->country.length, place->country.data, (int)place->code.length, place->code.data);
    }
    return 0;
}

static bool finds(toposift_parser *parser, const char *text, const char *expected) {
    names found = {""};
    OK(toposift_parse(parser, text, strlen(text), note_name, NULL, &found));
    if (strcmp(found.text, expected)) fprintf(stderr, "found %s\n", found.text);
    return !strcmp(found.text, expected);
}

// It frees the builder and the engine, which the parser must outlive.
static toposift_parser *parser_of(toposift_builder *builder) {
    toposift_engine *engine;
    toposift_parser *parser;
    OK(toposift_engine_new(builder, &engine));
    toposift_builder_free(builder);
    OK(toposift_parser_new(engine, &parser));
    toposift_engine_free(engine);
    return parser;
}

static toposift_builder *new_builder(void) {
    toposift_builder *builder;
    OK(toposift_builder_new(&builder));
    return builder;
}

// Frees the builder.
static toposift_status refusal_of(toposift_builder *builder) {
    toposift_engine *engine = (toposift_engine *)builder;
    toposift_status status = toposift_engine_new(builder, &engine);
    EXPECT(engine == NULL);
    toposift_builder_free(builder);
    return status;
}

static void packs_come_from_paths_or_from_memory(void) {
    toposift_builder *builder = new_builder();
    OK(toposift_builder_without_world(builder));
    OK(toposift_builder_add_gazetteer(builder, "v1.pack"));
    OK(toposift_builder_set_model(builder, "v1.model"));
    toposift_parser *parser = parser_of(builder);
    EXPECT(finds(parser, COAST, "Kalama/KE;Port Ember/KE;Lower Tamsa/KE;"));
    EXPECT(finds(parser, "We are in Lisbon.", ""));
    toposift_parser_free(parser);

    size_t pack_length, model_length;
    char *pack = read_all(fopen("v1.pack", "rb"), &pack_length), *model = read_all(fopen("v1.model", "rb"), &model_length);
    char *unaligned = malloc(pack_length + 1);
    memcpy(unaligned + 1, pack, pack_length);
    builder = new_builder();
    OK(toposift_builder_without_world(builder));
    OK(toposift_builder_add_gazetteer_bytes(builder, "flash", unaligned + 1, pack_length));
    OK(toposift_builder_set_model_bytes(builder, "flash", model, model_length));
    parser = parser_of(builder);
    EXPECT(finds(parser, COAST, "Kalama/KE;Port Ember/KE;Lower Tamsa/KE;"));
    toposift_parser_free(parser);
    free(unaligned);
    free(pack);
    free(model);
}

static void faulty_files_are_named(void) {
    toposift_builder *builder = new_builder();
    OK(toposift_builder_add_gazetteer(builder, "gone\xff.pack"));
    FAILS(refusal_of(builder), IO, ".pack: No such file");
    OK(toposift_builder_add_gazetteer(builder = new_builder(), "v1.model"));
    FAILS(refusal_of(builder), FORMAT, "v1.model: this is a model");
    OK(toposift_builder_without_world(builder = new_builder()));
    FAILS(refusal_of(builder), ARGUMENT, "there is no gazetteer");

    size_t length;
    char *pack = read_all(fopen("v1.pack", "rb"), &length);
    OK(toposift_builder_add_gazetteer_bytes(builder = new_builder(), "flash", pack, length - 1));
    FAILS(refusal_of(builder), FORMAT, "flash: truncated");
    pack[length - 1] ^= 1;
    OK(toposift_builder_add_gazetteer_bytes(builder = new_builder(), "flash", pack, length));
    FAILS(refusal_of(builder), FORMAT, "flash: damaged");
    OK(toposift_builder_add_gazetteer_bytes(builder = new_builder(), "flash", pack, length));
    OK(toposift_builder_skip_checksums(builder));
    toposift_parser_free(parser_of(builder));
    free(pack);

    char long_path[3001] = "";
    for (int letter = 0; letter < 1500; letter++) strcat(long_path, "é");
    OK(toposift_builder_add_gazetteer(builder = new_builder(), long_path));
    FAILS(refusal_of(builder), IO, "ééé");
    // It is cut between letters.
    EXPECT(strlen(toposift_error_message()) % 2 == 0);
}

static void own_places_and_ignored_names(void) {
    toposift_builder *builder = new_builder();
    toposift_own_place camp = {.size = sizeof camp, .name = "Camp Alpha", .aliases = "Alpha Site; KTP-4", .code = "#7"};
    camp.lat = 91;
    FAILS(toposift_builder_add_place(builder, &camp), ARGUMENT, "latitude must be within");
    camp.lat = 24.9, camp.lon = 91.87, camp.radius_km = NAN;
    FAILS(toposift_builder_add_place(builder, &camp), ARGUMENT, "a radius");
    camp.radius_km = 0.5;
    OK(toposift_builder_add_place(builder, &camp));
    OK(toposift_builder_ignore(builder, "SYLHET"));
    toposift_parser *parser = parser_of(builder);
    EXPECT(finds(parser, "Boats left Sylhet for KTP-4.", "Camp Alpha/BD#7;"));
    toposift_parser_free(parser);
}

static void structs_may_be_older_or_newer(void) {
    // As from a header that ended before `block_tokens`. Valgrind sees a read past the end.
    size_t *older = malloc(2 * sizeof(size_t));
    older[0] = 2 * sizeof(size_t), older[1] = 2000000;
    toposift_builder *builder = new_builder();
    OK(toposift_builder_set_capacities(builder, (toposift_capacities *)older));
    FAILS(refusal_of(builder), ARGUMENT, "cached_words");
    free(older);

    struct {
        toposift_capacities known;
        size_t added;
    } newer = {{.size = sizeof newer, .namesakes = 3}, 0};
    OK(toposift_builder_set_capacities(builder = new_builder(), &newer.known));
    newer.added = 1;
    FAILS(toposift_builder_set_capacities(builder, &newer.known), ARGUMENT, "upgrade toposift");
    newer.known.size = 0;
    FAILS(toposift_builder_set_capacities(builder, &newer.known), ARGUMENT, "`size` must be set");
    FAILS(refusal_of(builder), ARGUMENT, "namesakes");
}

static void homes(toposift_parser *parser) {
    const char *text = "The road into Paris is flooded.";
    toposift_home home = {.size = sizeof home, .name = "Lamar County, Texas"};
    OK(toposift_parser_set_home(parser, &home));
    home.countries = "NP";
    FAILS(toposift_parser_set_home(parser, &home), ARGUMENT, "give one of");
    home.name = NULL, home.countries = "NP,XX";
    FAILS(toposift_parser_set_home(parser, &home), ARGUMENT, "ISO code \"XX\"");
    home.name = "Kathmandoo", home.countries = NULL;
    FAILS(toposift_parser_set_home(parser, &home), ARGUMENT, "no place is called \"Kathmandoo\"");
    home.flags = 2;
    FAILS(toposift_parser_set_home(parser, &home), ARGUMENT, "upgrade toposift");
    home = (toposift_home){.size = sizeof home, .lat = 33.6, .lon = -95.5};
    FAILS(toposift_parser_set_home(parser, &home), ARGUMENT, "a radius above 0");
    EXPECT(finds(parser, text, "Paris/US;"));
    OK(toposift_parser_set_home(parser, NULL));
    EXPECT(finds(parser, text, "Paris/FR;"));
}

static void nulls_and_bad_text(toposift_parser *parser) {
    toposift_parser *none = parser;
    toposift_builder *builder = new_builder();
    FAILS(toposift_builder_new(NULL), ARGUMENT, "out is NULL");
    FAILS(toposift_builder_add_gazetteer(NULL, "v1.pack"), ARGUMENT, "builder is NULL");
    FAILS(toposift_builder_add_gazetteer(builder, NULL), ARGUMENT, "path is NULL");
    FAILS(toposift_builder_set_model_bytes(builder, "flash", NULL, 8), ARGUMENT, "bytes is NULL");
    FAILS(toposift_builder_add_place(builder, NULL), ARGUMENT, "toposift_own_place is NULL");
    FAILS(toposift_builder_ignore(builder, "\xe9"), ENCODING, "name is not UTF-8");
    FAILS(toposift_parser_new(NULL, &none), ARGUMENT, "engine is NULL");
    EXPECT(none == NULL);
    FAILS(toposift_parse(NULL, "", 0, NULL, NULL, NULL), ARGUMENT, "parser is NULL");
    FAILS(toposift_parse(parser, NULL, 1, NULL, NULL, NULL), ARGUMENT, "text is NULL");
    FAILS(toposift_parse(parser, "", (size_t)-1, NULL, NULL, NULL), ARGUMENT, "negative");
    FAILS(toposift_parse(parser, "Bogot\xe1", 6, NULL, NULL, NULL), ENCODING, "text is not UTF-8 at byte 5");
    FAILS(toposift_place_areas(NULL, NULL, NULL), ARGUMENT, "place is NULL");
    OK(toposift_parse(parser, NULL, 0, NULL, NULL, NULL));
    toposift_builder_free(builder);
    toposift_builder_free(NULL);
    toposift_engine_free(NULL);
    toposift_parser_free(NULL);

    names found = {""};
    OK(toposift_parse(parser, "Fire\0 in Lisbon and in Porto", 15, note_name, NULL, &found));
    EXPECT(!strcmp(found.text, "Lisbon/PT;"));
}

static int visits;

static int reenter_and_stop(void *parser, const toposift_mention *mention) {
    FAILS(toposift_parse(parser, mention->text.data, mention->text.length, NULL, NULL, NULL), BUSY, "another call");
    FAILS(toposift_parser_set_home(parser, NULL), BUSY, "another call");
    return ++visits;
}

static void count_focus(void *context, const toposift_place *place) { visits += context && place; }

static void a_callback_can_stop_but_not_reenter(toposift_parser *parser) {
    const char *text = "Floods cut the road from Sylhet to Sunamganj.";
    EXPECT(toposift_parse(parser, text, strlen(text), reenter_and_stop, count_focus, parser) == TOPOSIFT_STATUS_STOPPED);
    EXPECT(visits == 1);
    OK(toposift_parse(parser, text, strlen(text), NULL, count_focus, parser));
    EXPECT(visits == 2);
}

static void *parse_on_a_thread(void *engine) {
    toposift_parser *parser;
    EXPECT(!strcmp(toposift_error_message(), ""));
    OK(toposift_parser_new(engine, &parser));
    for (int round = 0; round < 5; round++) EXPECT(finds(parser, "Fire in Lisbon tonight.", "Lisbon/PT;"));
    toposift_parser_free(parser);
    return NULL;
}

static void threads_share_an_engine_but_not_errors(toposift_engine *engine) {
    pthread_t threads[3];
    for (int at = 0; at < 3; at++) EXPECT(!pthread_create(&threads[at], NULL, parse_on_a_thread, engine));
    for (int at = 0; at < 3; at++) EXPECT(!pthread_join(threads[at], NULL));
}

int main(void) {
    packs_come_from_paths_or_from_memory();
    faulty_files_are_named();
    own_places_and_ignored_names();
    structs_may_be_older_or_newer();

    toposift_engine *engine;
    toposift_parser *parser;
    OK(toposift_engine_new(NULL, &engine));
    OK(toposift_parser_new(engine, &parser));
    FAILS(toposift_engine_areas_at(engine, 91, 0, NULL, NULL), ARGUMENT, "is not a position");
    FAILS(toposift_engine_areas_at(engine, 0, 0, NULL, NULL), ARGUMENT, "on_area is NULL");
    homes(parser);
    nulls_and_bad_text(parser);
    a_callback_can_stop_but_not_reenter(parser);
    threads_share_an_engine_but_not_errors(engine);
    toposift_parser_free(parser);
    toposift_engine_free(engine);
    puts(toposift_version());
}
