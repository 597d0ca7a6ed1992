#include "memory/strategy.h"

#include "memory/change.h"

/* Under "auto", being later is not enough for a statement that is this much less certain. */
static const double MAX_CONFIDENCE_GAP = 0.25;

static hf_ruling greater_wins(double stored, double incoming, hf_ruling tie) {
    if (stored == incoming)
        return tie;
    return incoming > stored ? HF_RULING_INCOMING_WINS : HF_RULING_STORED_WINS;
}

static hf_ruling by_merit(const char *strategy, const hf_memory *stored,
                          const hf_memory *incoming) {
    hf_ruling later = greater_wins((double)stored->valid_from_ms, (double)incoming->valid_from_ms,
                                   HF_RULING_INCOMING_WINS);
    if (hf_equal(strategy, "manual"))
        return HF_RULING_OPEN;
    if (hf_equal(strategy, "highest-confidence"))
        return greater_wins(stored->confidence, incoming->confidence, later);
    if (hf_equal(strategy, "most-sources"))
        return greater_wins((double)stored->sources, (double)incoming->sources, later);
    bool is_doubtful = stored->confidence - incoming->confidence > MAX_CONFIDENCE_GAP ||
                       (stored->pinned && !hf_memory_is_guarded(incoming));
    if (hf_equal(strategy, "auto") && later == HF_RULING_INCOMING_WINS && is_doubtful)
        return HF_RULING_OPEN;
    return later;
}

hf_ruling hf_strategy_rule(const char *strategy, const hf_memory *stored,
                           const hf_memory *incoming) {
    hf_ruling ruling = by_merit(strategy, stored, incoming);
    const hf_memory *winner = ruling == HF_RULING_INCOMING_WINS ? incoming : stored;
    const hf_memory *loser = winner == incoming ? stored : incoming;
    if (loser->as_is || (hf_memory_is_guarded(loser) && winner->origin != HF_ORIGIN_USER))
        return HF_RULING_OPEN;
    return ruling;
}
