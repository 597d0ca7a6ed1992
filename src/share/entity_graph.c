#include "share/entity_graph.h"

static const char DECLARATION_KEY[] = "entity";

hf_memory hf_entity_declaration(hf_arena *arena, const char *name, const char *type) {
    return (hf_memory){.text = hf_format(arena, "%s (%s)", name, hf_empty(type) ? "entity" : type),
                       .key = DECLARATION_KEY,
                       .entity = name,
                       .entity_type = type};
}

hf_memory hf_entity_relation(hf_arena *arena, const char *from, const char *type, const char *to) {
    return (hf_memory){.text = hf_format(arena, "%s %s %s", from, type, to),
                       .entity = from,
                       .relation = type,
                       .target = to};
}

/* Namesakes, which one call can create, tie their observations to their declaration by `thread`. */
static hf_entity *owner_of(const hf_entity_graph *graph, const hf_memory *memory) {
    for (size_t i = 0; memory->thread && i < graph->entities.count; i++) {
        const hf_memory *declaration = graph->entities.items[i]->declaration;
        if (declaration && hf_equal(declaration->id, memory->thread))
            return graph->entities.items[i];
    }
    return hf_map_get(&graph->by_name, hf_str_of(memory->entity));
}

void hf_entity_graph_add(hf_arena *arena, hf_entity_graph *graph, hf_memory *memory) {
    if (memory->relation && memory->target) {
        *HF_PUSH(arena, &graph->relations) = memory;
        return;
    }
    bool declares = hf_equal(memory->key, DECLARATION_KEY);
    hf_entity *entity = owner_of(graph, memory);
    if (!entity || (declares && entity->declaration)) {
        entity = HF_NEW(arena, hf_entity, 1);
        entity->name = memory->entity;
        *HF_PUSH(arena, &graph->entities) = entity;
        void **first = hf_map_entry(arena, &graph->by_name, hf_str_of(entity->name));
        *first = *first ? *first : entity;
    }
    entity->type = entity->type ? entity->type : memory->entity_type;
    if (declares)
        entity->declaration = memory;
    else
        *HF_PUSH(arena, &entity->observations) = memory;
}

hf_entity_graph hf_entity_graph_load(hf_req *req, hf_db *db) {
    hf_entity_graph graph = {0};
    hf_memories memories =
        hf_memory_select(req, db, "valid_to IS NULL AND entity NOT NULL ORDER BY seq", NULL);
    for (size_t i = 0; i < memories.count; i++)
        hf_entity_graph_add(&req->arena, &graph, &memories.items[i]);
    return graph;
}

void hf_entity_to_json(const hf_entity *entity, hf_json *object) {
    hf_json_set_text(object, "name", entity->name);
    hf_json_set_text(object, "entityType", entity->type ? entity->type : "entity");
    hf_json *observations = hf_json_set_array(object, "observations");
    for (size_t i = 0; i < entity->observations.count; i++)
        hf_json_push_text(observations, entity->observations.items[i]->text);
}

void hf_relation_to_json(const hf_memory *relation, hf_json *object) {
    hf_json_set_text(object, "from", relation->entity);
    hf_json_set_text(object, "to", relation->target);
    hf_json_set_text(object, "relationType", relation->relation);
}
