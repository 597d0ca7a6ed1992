/* entity_graph.h: memories seen as server-memory sees its store: entities with observations, and
 * relations. An entity is a memory that declares it, and each observation and relation is one too.
 */
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "memory/memory.h"

typedef HF_LIST(hf_memory *) hf_memory_refs;

typedef struct {
    const char *name;
    const char *type;
    hf_memory *declaration; /* NULL where only `remember --entity` has named it. */
    hf_memory_refs observations;
} hf_entity;

/* Start one zeroed. A memory that has ended stays in it until it is loaded again. */
typedef struct {
    HF_LIST(hf_entity *) entities; /* Oldest first. */
    hf_memory_refs relations;
    hf_map by_name; /* To the first entity of each name. */
} hf_entity_graph;

/* The memories that hold now and name an entity. */
hf_entity_graph hf_entity_graph_load(hf_req *req, hf_db *db);

/* Files a memory that names an entity. The graph keeps the pointer. */
void hf_entity_graph_add(hf_arena *arena, hf_entity_graph *graph, hf_memory *memory);

hf_memory hf_entity_declaration(hf_arena *arena, const char *name, const char *type);
hf_memory hf_entity_relation(hf_arena *arena, const char *from, const char *type, const char *to);

/* These set server-memory's fields on `object`. */
void hf_entity_to_json(const hf_entity *entity, hf_json *object);
void hf_relation_to_json(const hf_memory *relation, hf_json *object);
