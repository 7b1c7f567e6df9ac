// Prints the places in each line of standard input. An argument names the home area: places "Chico, California"

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <toposift.h>

static int print_mention(void *context, const toposift_mention *mention) {
    const long *line_number = context;
    const toposift_place *place = mention->place;
    if (place && mention->usage == TOPOSIFT_USAGE_LITERAL && !mention->is_anchor) {
        printf("%ld\t%.*s\t%.5f\t%.5f\t%lu\n", *line_number, (int)mention->text.length, mention->text.data, place->lat,
               place->lon, (unsigned long)place->geonameid);
    }
    return 0;
}

int main(int argc, char **argv) {
    toposift_engine *engine = NULL;
    toposift_parser *parser = NULL;
    toposift_status status = toposift_engine_new(NULL, &engine);
    if (status == TOPOSIFT_STATUS_OK) status = toposift_parser_new(engine, &parser);
    if (status == TOPOSIFT_STATUS_OK && argc > 1) {
        toposift_home home = {.size = sizeof home, .name = argv[1]};
        status = toposift_parser_set_home(parser, &home);
    }

    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    for (long number = 1; status == TOPOSIFT_STATUS_OK && (length = getline(&line, &capacity, stdin)) >= 0; number++) {
        status = toposift_parse(parser, line, (size_t)length, print_mention, NULL, &number);
    }
    if (status != TOPOSIFT_STATUS_OK) fprintf(stderr, "places: %s\n", toposift_error_message());

    free(line);
    toposift_parser_free(parser);
    toposift_engine_free(engine);
    return status == TOPOSIFT_STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
