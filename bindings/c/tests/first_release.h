// The first release's header without its comments. It never changes: programs built with it must keep working.
#ifndef TOPOSIFT_H
#define TOPOSIFT_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define TOPOSIFT_HOME_WITHIN 1
enum toposift_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_STATUS_OK = 0,
    TOPOSIFT_STATUS_STOPPED = 1,
    TOPOSIFT_STATUS_ARGUMENT = -1,
    TOPOSIFT_STATUS_ENCODING = -2,
    TOPOSIFT_STATUS_IO = -3,
    TOPOSIFT_STATUS_FORMAT = -4,
    TOPOSIFT_STATUS_BUSY = -5,
    TOPOSIFT_STATUS_INTERNAL = -6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_status toposift_status;
#else
typedef int32_t toposift_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum toposift_point_source
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_POINT_SOURCE_OTHER = 0,
    TOPOSIFT_POINT_SOURCE_OWN = 1,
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
enum toposift_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_KIND_OTHER = 0,
    TOPOSIFT_KIND_NAME = 1,
    TOPOSIFT_KIND_OFFSET = 2,
    TOPOSIFT_KIND_COORDINATE = 3,
    TOPOSIFT_KIND_JUNCTION = 4,
    TOPOSIFT_KIND_ADDRESS = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_kind toposift_kind;
#else
typedef uint32_t toposift_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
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
enum toposift_match
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    TOPOSIFT_MATCH_OTHER = 0,
    TOPOSIFT_MATCH_NONE = 1,
    TOPOSIFT_MATCH_EXACT = 2,
    TOPOSIFT_MATCH_FUZZY = 3,
    TOPOSIFT_MATCH_PARTIAL = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum toposift_match toposift_match;
#else
typedef uint32_t toposift_match;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
typedef struct toposift_builder toposift_builder;
typedef struct toposift_engine toposift_engine;
typedef struct toposift_parser toposift_parser;
typedef struct toposift_string {
    const char *data;
    size_t length;
} toposift_string;
typedef struct toposift_place {
    size_t size;
    const void *internal;
    uint32_t geonameid;
    toposift_point_source point_source;
    double lat;
    double lon;
    float radius_km;
    toposift_osm_type osm_type;
    uint64_t osm_id;
    uint64_t population;
    struct toposift_string name;
    struct toposift_string feature_code;
    struct toposift_string country;
    struct toposift_string admin1;
    struct toposift_string admin2;
    struct toposift_string code;
    struct toposift_string cross_street;
    struct toposift_string house_number;
} toposift_place;
typedef struct toposift_area {
    size_t size;
    uint32_t level;
    struct toposift_string name;
    struct toposift_string code;
} toposift_area;
typedef int (*toposift_on_area)(void *context, const struct toposift_area *area);
typedef const char *toposift_c_string;
typedef struct toposift_own_place {
    size_t size;
    toposift_c_string name;
    toposift_c_string aliases;
    toposift_c_string kind;
    toposift_c_string code;
    double lat;
    double lon;
    double radius_km;
} toposift_own_place;
typedef struct toposift_capacities {
    size_t size;
    size_t cached_words;
    size_t block_tokens;
    size_t namesakes;
} toposift_capacities;
typedef struct toposift_home {
    size_t size;
    size_t flags;
    toposift_c_string name;
    toposift_c_string countries;
    double lat;
    double lon;
    double radius_km;
} toposift_home;
typedef struct toposift_mention {
    size_t size;
    struct toposift_string text;
    size_t start;
    size_t end;
    size_t char_start;
    size_t char_end;
    toposift_kind kind;
    toposift_usage usage;
    toposift_type toponym_type;
    toposift_match name_match;
    float confidence;
    float local_confidence;
    bool is_anchor;
    const struct toposift_place *place;
} toposift_mention;
typedef int (*toposift_on_mention)(void *context, const struct toposift_mention *mention);
typedef void (*toposift_on_focus)(void *context, const struct toposift_place *place);
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
const char *toposift_version(void);
toposift_status toposift_place_areas(const struct toposift_place *place, toposift_on_area on_area, void *context);
toposift_status toposift_engine_areas_at(const struct toposift_engine *engine,
                                         double lat,
                                         double lon,
                                         toposift_on_area on_area,
                                         void *context);
toposift_status toposift_builder_new(struct toposift_builder **out);
void toposift_builder_free(struct toposift_builder *builder);
toposift_status toposift_builder_add_gazetteer(struct toposift_builder *builder, toposift_c_string path);
toposift_status toposift_builder_add_gazetteer_bytes(struct toposift_builder *builder,
                                                     toposift_c_string name,
                                                     const void *bytes,
                                                     size_t length);
toposift_status toposift_builder_set_model(struct toposift_builder *builder, toposift_c_string path);
toposift_status toposift_builder_set_model_bytes(struct toposift_builder *builder,
                                                 toposift_c_string name,
                                                 const void *bytes,
                                                 size_t length);
toposift_status toposift_builder_add_place(struct toposift_builder *builder, const struct toposift_own_place *place);
toposift_status toposift_builder_ignore(struct toposift_builder *builder, toposift_c_string name);
toposift_status toposift_builder_set_names(struct toposift_builder *builder, toposift_c_string language);
toposift_status toposift_builder_set_capacities(struct toposift_builder *builder,
                                                const struct toposift_capacities *capacities);
toposift_status toposift_builder_without_world(struct toposift_builder *builder);
toposift_status toposift_builder_skip_checksums(struct toposift_builder *builder);
toposift_status toposift_engine_new(const struct toposift_builder *builder, struct toposift_engine **out);
void toposift_engine_free(struct toposift_engine *engine);
toposift_status toposift_parser_new(const struct toposift_engine *engine, struct toposift_parser **out);
void toposift_parser_free(struct toposift_parser *parser);
toposift_status toposift_parser_set_home(const struct toposift_parser *parser, const struct toposift_home *home);
toposift_status toposift_parse(const struct toposift_parser *parser,
                               const char *text,
                               size_t length,
                               toposift_on_mention on_mention,
                               toposift_on_focus on_focus,
                               void *context);
const char *toposift_error_message(void);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif  /* TOPOSIFT_H */
