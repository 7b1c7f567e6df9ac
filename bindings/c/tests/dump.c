// Writes every field of every result as JSON. Each text on standard input ends in NUL.
// The arguments are pairs of a flag of `toposift parse` and its value.

#include "support.h"

static void print_string(const char *key, toposift_string string) {
    printf("\"%s\":\"", key);
    for (size_t at = 0; at < string.length; at++) {
        unsigned char byte = string.data[at];
        printf(byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
    }
    printf("\",");
}

static int print_area(void *count, const toposift_area *area) {
    EXPECT(area->size >= sizeof *area);
    printf((*(int *)count)++ ? ",{" : "{");
    print_string("name", area->name);
    print_string("code", area->code);
    printf("\"level\":%u}", area->level);
    return 0;
}

static void print_place(const toposift_place *place) {
    EXPECT(place->size >= sizeof *place);
    int areas = 0;
    printf("{\"areas\":[");
    OK(toposift_place_areas(place, print_area, &areas));
    printf("],");
    print_string("name", place->name);
    print_string("feature_code", place->feature_code);
    print_string("country", place->country);
    print_string("admin1", place->admin1);
    print_string("admin2", place->admin2);
    print_string("code", place->code);
    print_string("cross_street", place->cross_street);
    print_string("house_number", place->house_number);
    printf("\"lat\":%.17g,\"lon\":%.17g,\"radius_km\":%.9g,", place->lat, place->lon, place->radius_km);
    printf("\"osm_type\":%u,\"osm_id\":%llu,", place->osm_type, (unsigned long long)place->osm_id);
    printf("\"population\":%llu,", (unsigned long long)place->population);
    printf("\"geonameid\":%u,\"point_source\":%u}", place->geonameid, place->point_source);
}

static int print_mention(void *context, const toposift_mention *mention) {
    (void)context;
    EXPECT(mention->size >= sizeof *mention);
    printf("{");
    print_string("text", mention->text);
    printf("\"start\":%zu,\"end\":%zu,", mention->start, mention->end);
    printf("\"char_start\":%zu,\"char_end\":%zu,", mention->char_start, mention->char_end);
    printf("\"kind\":%u,\"usage\":%u,", mention->kind, mention->usage);
    printf("\"type\":%u,\"match\":%u,", mention->toponym_type, mention->name_match);
    printf("\"confidence\":%.9g,\"local_confidence\":%.9g,", mention->confidence, mention->local_confidence);
    printf("\"is_anchor\":%d,\"place\":", mention->is_anchor);
    if (mention->place) {
        print_place(mention->place);
    } else {
        printf("null");
    }
    printf("},");
    return 0;
}

static void print_focus(void *context, const toposift_place *place) {
    *(bool *)context = true;
    print_place(place);
}

int main(int argc, char **argv) {
    toposift_builder *builder;
    toposift_home home = {.size = sizeof home};
    OK(toposift_builder_new(&builder));
    for (int at = 1; at + 1 < argc; at += 2) {
        const char *flag = argv[at], *value = argv[at + 1];
        if (!strcmp(flag, "--gazetteer")) OK(toposift_builder_add_gazetteer(builder, value));
        if (!strcmp(flag, "--names")) OK(toposift_builder_set_names(builder, value));
        if (!strcmp(flag, "--country")) home.countries = value;
        if (!strcmp(flag, "--within")) home.flags = TOPOSIFT_HOME_WITHIN;
        if (!strcmp(flag, "--near") && sscanf(value, "%lf,%lf,%lf", &home.lat, &home.lon, &home.radius_km) != 3) {
            home.name = value;
        }
    }
    toposift_engine *engine;
    toposift_parser *parser;
    OK(toposift_engine_new(builder, &engine));
    OK(toposift_parser_new(engine, &parser));
    if (home.name || home.countries || home.radius_km > 0) OK(toposift_parser_set_home(parser, &home));

    size_t length;
    char *texts = read_all(stdin, &length);
    for (char *text = texts; text < texts + length; text += strlen(text) + 1) {
        bool has_focus = false;
        printf("[");
        OK(toposift_parse(parser, text, strlen(text), print_mention, print_focus, &has_focus));
        printf(has_focus ? "]\n" : "null]\n");
    }
    free(texts);
    toposift_parser_free(parser);
    toposift_engine_free(engine);
    toposift_builder_free(builder);
}
