// toposift, an offline geoparser. docs/c.md is the manual. cbindgen writes this file from bindings/c/src.
//
// - A pointer is NULL, or valid for the whole call. Where NULL has no meaning, it is an error and not a crash.
// - A `const char *` without a length ends in NUL. All strings but paths are UTF-8. What is kept of them is copied.
// - What a callback gets lasts until it returns. It must return: no longjmp, and no C++ exception.
// - Zero a struct that you fill, and set its `size`. Later releases add fields at the end, and values to enums.

#ifndef TOPOSIFT_H
#define TOPOSIFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// With this flag, names get only places inside the home area.
#define TOPOSIFT_HOME_WITHIN 1

// How a call went. Errors are negative, and `toposift_error_message` describes them.
enum toposift_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_STATUS_OK = 0,
    // A callback asked to stop.
    TOPOSIFT_STATUS_STOPPED = 1,
    // An argument is NULL or makes no sense.
    TOPOSIFT_STATUS_ARGUMENT = -1,
    // A text or another string is not UTF-8.
    TOPOSIFT_STATUS_ENCODING = -2,
    // A file cannot be read.
    TOPOSIFT_STATUS_IO = -3,
    // A pack or a model is damaged, foreign or too new.
    TOPOSIFT_STATUS_FORMAT = -4,
    // The parser is in another call, on this thread or another.
    TOPOSIFT_STATUS_BUSY = -5,
    // A bug in toposift, or a damaged pack whose checksums were skipped. Free the parser that gave it.
    TOPOSIFT_STATUS_INTERNAL = -6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_status toposift_status;
#else
typedef int32_t toposift_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a place's point is really its own.
enum toposift_point_source
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_POINT_SOURCE_OTHER = 0,
    TOPOSIFT_POINT_SOURCE_OWN = 1,
    // It only carries the point of the area around it.
    TOPOSIFT_POINT_SOURCE_PARENT = 2,
    TOPOSIFT_POINT_SOURCE_APPROXIMATE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_point_source toposift_point_source;
#else
typedef uint32_t toposift_point_source;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kind of a place's object in OpenStreetMap.
enum toposift_osm_type
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_OSM_TYPE_NONE = 0,
    TOPOSIFT_OSM_TYPE_NODE = 1,
    TOPOSIFT_OSM_TYPE_WAY = 2,
    TOPOSIFT_OSM_TYPE_RELATION = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_osm_type toposift_osm_type;
#else
typedef uint32_t toposift_osm_type;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A way of saying where.
enum toposift_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_KIND_OTHER = 0,
    // A place name, or the name of a street.
    TOPOSIFT_KIND_NAME = 1,
    // "12 km NNE of Chico". The name follows as a mention of its own.
    TOPOSIFT_KIND_OFFSET = 2,
    // A position in degrees, or a grid reference.
    TOPOSIFT_KIND_COORDINATE = 3,
    // "Main St & Union St"
    TOPOSIFT_KIND_JUNCTION = 4,
    // "350 Fifth Ave"
    TOPOSIFT_KIND_ADDRESS = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_kind toposift_kind;
#else
typedef uint32_t toposift_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether something is at the place, or only associated with it.
enum toposift_usage
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_USAGE_OTHER = 0,
    TOPOSIFT_USAGE_LITERAL = 1,
    TOPOSIFT_USAGE_ASSOCIATIVE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_usage toposift_usage;
#else
typedef uint32_t toposift_usage;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The finer type behind a usage. docs/types.md describes them.
enum toposift_type
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_TYPE_OTHER = 0,
    TOPOSIFT_TYPE_LITERAL = 1,
    TOPOSIFT_TYPE_MIXED = 2,
    TOPOSIFT_TYPE_COERCION = 3,
    TOPOSIFT_TYPE_EMBEDDED_LITERAL = 4,
    TOPOSIFT_TYPE_LITERAL_MODIFIER = 5,
    TOPOSIFT_TYPE_METONYMY = 6,
    TOPOSIFT_TYPE_EMBEDDED_ASSOCIATIVE = 7,
    TOPOSIFT_TYPE_ASSOCIATIVE_MODIFIER = 8,
    TOPOSIFT_TYPE_DEMONYM = 9,
    TOPOSIFT_TYPE_LANGUAGE = 10,
    TOPOSIFT_TYPE_HOMONYM = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_type toposift_type;
#else
typedef uint32_t toposift_type;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a mention's text fits the name of its place.
enum toposift_match
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_MATCH_OTHER = 0,
    // It has no place, or is a coordinate.
    TOPOSIFT_MATCH_NONE = 1,
    TOPOSIFT_MATCH_EXACT = 2,
    // It is misspelt.
    TOPOSIFT_MATCH_FUZZY = 3,
    // Only a part of it is known, so the place is what encloses it.
    TOPOSIFT_MATCH_PARTIAL = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_match toposift_match;
#else
typedef uint32_t toposift_match;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Chooses what an engine is made of. Use it on one thread at a time.
typedef struct toposift_builder toposift_builder;

// A gazetteer and a model, ready for use. It is read-only, so threads may share it.
typedef struct toposift_engine toposift_engine;

// All the memory that parsing writes to. Threads that parse at the same time each need their own.
typedef struct toposift_parser toposift_parser;

// UTF-8 that does not end in NUL: print it with "%.*s". `data` is never NULL. What is unknown has the length 0.
typedef struct toposift_string {
    const char *data;
    size_t length;
} toposift_string;

// A gazetteer entry, or a bare point that a text spells out.
typedef struct toposift_place {
    // The size of this struct in the library that is running.
    size_t size;
    // For the library's own use. Here, it leaves no padding at the end on 32 bits, where a new field could hide.
    const void *internal;
    // 0 for points, your own places and features from other sources.
    uint32_t geonameid;
    toposift_point_source point_source;
    // WGS 84 degrees.
    double lat;
    double lon;
    // About how far from the point the thing meant may be.
    float radius_km;
    toposift_osm_type osm_type;
    uint64_t osm_id;
    // 0 if unknown.
    uint64_t population;
    // Empty for an offset or a coordinate.
    struct toposift_string name;
    // GeoNames' code, or the kind of an own place.
    struct toposift_string feature_code;
    // ISO 3166-1 alpha-2.
    struct toposift_string country;
    // The name of its first-level division, such as a state.
    struct toposift_string admin1;
    // The name of its second-level division, such as a county.
    struct toposift_string admin2;
    // The code that you gave an own place, or the P-code of an area.
    struct toposift_string code;
    // For a junction, the street that meets the one in `name`.
    struct toposift_string cross_street;
    // For an address, its number on the street in `name`.
    struct toposift_string house_number;
} toposift_place;

// A country, a district or another administrative area, from a pack with boundaries.
typedef struct toposift_area {
    // The size of this struct in the library that is running.
    size_t size;
    // 0 for a country, 1 for its provinces, and so on. An area from OpenStreetMap has its `admin_level`.
    uint32_t level;
    struct toposift_string name;
    // Its P-code, or the code that its source has in place of one.
    struct toposift_string code;
} toposift_area;

// Gets each area, widest first. Return 0 to go on, and anything else to stop.
typedef int (*toposift_on_area)(void *context, const struct toposift_area *area);

// A string that ends in NUL, or NULL.
typedef const char *toposift_c_string;

// A place of your own, such as a camp. Its names are found wherever they stand in a text.
typedef struct toposift_own_place {
    // Set it to `sizeof(toposift_own_place)`.
    size_t size;
    toposift_c_string name;
    // Its other names, with a semicolon between them, or NULL.
    toposift_c_string aliases;
    // What it is, which comes back as `feature_code`, or NULL.
    toposift_c_string kind;
    // Such as a P-code, or NULL.
    toposift_c_string code;
    double lat;
    double lon;
    // With 0, it is estimated.
    double radius_km;
} toposift_own_place;

// How much each parser holds at a time, as in a board's profile. 0 leaves a field at its default.
typedef struct toposift_capacities {
    // Set it to `sizeof(toposift_capacities)`.
    size_t size;
    // The words whose look-ups are remembered: 1 to 1,048,576.
    size_t cached_words;
    // The tokens that are tagged at once: 256 to 1,024.
    size_t block_tokens;
    // The places weighed for a name in each pack: 16 to 8,192.
    size_t namesakes;
} toposift_capacities;

// Where the texts come from. Give one of `name`, `countries` and `radius_km`.
typedef struct toposift_home {
    // Set it to `sizeof(toposift_home)`.
    size_t size;
    // 0 or `TOPOSIFT_HOME_WITHIN`.
    size_t flags;
    // A place such as "Chico, California".
    toposift_c_string name;
    // ISO 3166-1 alpha-2 codes, such as "NP,IN".
    toposift_c_string countries;
    // The centre of a circle.
    double lat;
    double lon;
    double radius_km;
} toposift_home;

// A place that a text mentions.
typedef struct toposift_mention {
    // The size of this struct in the library that is running.
    size_t size;
    // Its words, in the text that you gave.
    struct toposift_string text;
    // In bytes. The end is exclusive.
    size_t start;
    size_t end;
    // In Unicode scalar values.
    size_t char_start;
    size_t char_end;
    toposift_kind kind;
    toposift_usage usage;
    toposift_type toponym_type;
    toposift_match name_match;
    // The probability that it is a toponym and, if it has a place, that this is within 161 km of the right one.
    float confidence;
    // The probability that what was meant lies within the radius of its place. 0 if it has none.
    float local_confidence;
    // Whether the offset before it starts from it, as from Chico in "12 km NNE of Chico". Nothing need be there.
    bool is_anchor;
    // NULL if the gazetteer lacks the name, no candidate is likely enough, or it is a homonym.
    const struct toposift_place *place;
} toposift_mention;

// Gets each mention, in order of its start. Return 0 to go on, and anything else to stop.
typedef int (*toposift_on_mention)(void *context, const struct toposift_mention *mention);

// Gets the one place that the text is most about, after the last mention. It is not called if there is none.
typedef void (*toposift_on_focus)(void *context, const struct toposift_place *place);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *toposift_version(void);

// Visits the areas that a place lies in. Call it from the callback that got the place. It allocates nothing.
//
// A country, a division or another wide place has only those that hold it whole.
toposift_status toposift_place_areas(const struct toposift_place *place, toposift_on_area on_area, void *context);

// Visits the areas that hold a point. It allocates nothing.
toposift_status toposift_engine_areas_at(const struct toposift_engine *engine,
                                         double lat,
                                         double lon,
                                         toposift_on_area on_area,
                                         void *context);

// Starts from the built-in world pack and model. Files are not opened before `toposift_engine_new`.
toposift_status toposift_builder_new(struct toposift_builder **out);

// Frees a builder, or does nothing with NULL. Its engines live on.
void toposift_builder_free(struct toposift_builder *builder);

// Stacks a pack on those before it. The file is memory-mapped, so replace it by renaming, never in place.
toposift_status toposift_builder_add_gazetteer(struct toposift_builder *builder, toposift_c_string path);

// Stacks a pack that is in memory, at any alignment. Errors call it `name`.
//
// The bytes are not copied. Keep them unchanged until the builder, its engines and their parsers are all freed.
toposift_status toposift_builder_add_gazetteer_bytes(struct toposift_builder *builder,
                                                     toposift_c_string name,
                                                     const void *bytes,
                                                     size_t length);

// Uses a model file in place of the built-in one. It is memory-mapped, like a pack.
toposift_status toposift_builder_set_model(struct toposift_builder *builder, toposift_c_string path);

// Uses a model that is in memory, on the terms of `toposift_builder_add_gazetteer_bytes`.
toposift_status toposift_builder_set_model_bytes(struct toposift_builder *builder,
                                                 toposift_c_string name,
                                                 const void *bytes,
                                                 size_t length);

// Adds a place of your own, above all packs.
toposift_status toposift_builder_add_place(struct toposift_builder *builder, const struct toposift_own_place *place);

// Never takes `name` for a place, whatever its case, accents and spacing.
toposift_status toposift_builder_ignore(struct toposift_builder *builder, toposift_c_string name);

// Shows places by their names in `language`, such as "en" or "pt-BR", where a pack has them.
toposift_status toposift_builder_set_names(struct toposift_builder *builder, toposift_c_string language);

// Sets how much each parser holds at a time. `toposift_engine_new` checks the values.
toposift_status toposift_builder_set_capacities(struct toposift_builder *builder,
                                                const struct toposift_capacities *capacities);

// Leaves out the built-in world pack.
toposift_status toposift_builder_without_world(struct toposift_builder *builder);

// Opens packs without reading them through, which is slow for a large one on an SD card. A pack with changed bytes
// may then give wrong answers, or `TOPOSIFT_STATUS_INTERNAL`.
toposift_status toposift_builder_skip_checksums(struct toposift_builder *builder);

// Opens and checks all that `builder` lists or, with NULL, the built-in world pack and model.
toposift_status toposift_engine_new(const struct toposift_builder *builder, struct toposift_engine **out);

// Frees an engine, or does nothing with NULL. Its parsers keep working, and its memory goes with the last of them.
void toposift_engine_free(struct toposift_engine *engine);

// Makes a parser, which allocates about a megabyte. Keep it for many texts.
toposift_status toposift_parser_new(const struct toposift_engine *engine, struct toposift_parser **out);

// Frees a parser that is in no call, or does nothing with NULL.
void toposift_parser_free(struct toposift_parser *parser);

// Prefers places in and around `home` from now on or, with NULL, nowhere.
//
// This allocates, and takes some milliseconds. A failure leaves the old home.
toposift_status toposift_parser_set_home(const struct toposift_parser *parser, const struct toposift_home *home);

// Finds the places in `length` bytes of UTF-8, which need not end in NUL. Either callback may be NULL.
//
// It does no I/O. It allocates nothing, except once on a thread that has not yet made or used a parser.
toposift_status toposift_parse(const struct toposift_parser *parser,
                               const char *text,
                               size_t length,
                               toposift_on_mention on_mention,
                               toposift_on_focus on_focus,
                               void *context);

// Describes this thread's last error, naming the file and the cause. It is never NULL, and lasts until the thread's
// next error or its end. Its wording may change between releases.
const char *toposift_error_message(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TOPOSIFT_H */
