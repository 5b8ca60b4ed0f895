/* Sealing and regrouping, as ../agreement.md has them. README.md says what is left out, and why.
 *
 * First `init` draws a tree of steps: everything that will be offered for sealing. Then each honest
 * member runs over that tree in every order that its rules allow. The network is the `seals` of each
 * step: a member may learn at any time, or never, that a step is fully sealed.
 */

#include "steps.pml"
#include "properties.pml"

/* ---- The rules. Each can be taken out, to see what it is for. ---- */

#ifdef NO_RULE_1A
#define ONE_SEAL_A_HEIGHT true
#else
#define ONE_SEAL_A_HEIGHT (!chosen)
#endif

#ifdef NO_RULE_1B
#define EPOCH_IS_NEW(s) true
#else
#define EPOCH_IS_NEW(s) (step[s].epoch > promised)
#endif

#ifdef NO_RULE_2
#define BUILDS_ON_TIP(s) true
#else
#define BUILDS_ON_TIP(s) HAS(step[step[s].parent].chain, TIP(me))
#endif

#ifdef NO_RULE_3
#define NOT_OUTDATED(s) true
#else
#define NOT_OUTDATED(s) (step[s].epoch >= promised)
#endif

/* The first half of rule 4 is part of a step's validity: see steps.pml. */
#ifdef NO_RULE_4B
#define KEEPS_HALF(s, r) true
#else
#define KEEPS_HALF(s, r) \
    (step[r].epoch <= step[step[s].parent].epoch || \
     2 * size[step[r].members & step[s].members] >= size[step[r].members & ~step[s].uncounted])
#endif

#ifdef NO_FREES
#define FREES(r) true
#else
#define FREES(r) (step[r].epoch <= step[TIP(me)].epoch || step[r].members == step[TIP(me)].members)
#endif

#ifdef NO_RESTART_RULE
#define REMEMBERS_EPOCH true
#else
#define REMEMBERS_EPOCH (!restarted)
#endif

/* ---- What a member may do next. ---- */

/* A seal on a step that is never fully sealed, and a goodbye that no regroup carries, only bind
 * their signer. So members seal their steps without skipping one, and leave only where it counts. */
#ifdef UNREDUCED
#define MATTERS(s) true
#define GOODBYE_MATTERS true
#else
#define MATTERS(s) ((unsealed & (BIT(s) - 1)) == 0)
#define GOODBYE_MATTERS HAS(leavers, me)
#endif

#define SIGNS (goodbye[me] == 0 && !OUT(me))
#define SETTLED (step[TIP(me)].epoch == promised && REMEMBERS_EPOCH)

#define MAY_SEAL(s) \
    (HAS(unsealed, s) && MATTERS(s) && SIGNS && \
     (step[s].kind == regroup \
          -> FULLY_SEALED(step[s].parent) && EPOCH_IS_NEW(s) && BUILDS_ON_TIP(s) \
          : step[s].parent == TIP(me) && SETTLED && ONE_SEAL_A_HEIGHT))

/* A regroup that puts this member out is the one exception to rule 3. */
#define MAY_MAKE_FINAL(s) \
    (s <= STEPS && FULLY_SEALED(s) && s != last[me] && HAS(step[s].chain, last[me]) && \
     !OUT(me) && !CLOSED(me) && \
     (HAS(step[s].members, me) \
          -> goodbye[me] == 0 && NOT_OUTDATED(s) \
          : HAS(step[step[s].parent].members, me)))

#define CHOOSE(may) \
    if \
    :: may(1) -> s = 1 :: may(2) -> s = 2 :: may(3) -> s = 3 \
    :: may(4) -> s = 4 :: may(5) -> s = 5 :: may(6) -> s = 6 \
    fi

#define SEALED_REGROUP(r) (step[r].kind == regroup && HAS(step[r].seals, me))

inline seal() {
    allowed = true;
    for (i : 1 .. STEPS) {
        allowed = allowed && (step[s].kind != regroup || !SEALED_REGROUP(i) || KEEPS_HALF(s, i))
    }
    /* A cheater's goodbye, and evidence against it, can be had at any time. */
    for (i : 0 .. HONEST - 1) {
        allowed = allowed && (!HAS(step[s].excused, i) || (goodbye[i] & step[step[s].parent].recent))
    }
    if
    :: allowed ->
        step[s].seals = step[s].seals | BIT(me);
        unsealed = unsealed & ~BIT(s);
        if
        :: step[s].kind == regroup && step[s].epoch > promised ->
            promised = step[s].epoch;
            restarted = false;
            chosen = false
        :: else -> chosen = true
        fi;
        TELL("seat %d seals step %d\n", me, s);
        check_unframed()
    :: else
    fi
}

inline make_final() {
    last[me] = s;
    chosen = false;
    TELL("seat %d makes step %d final\n", me, s);
    check_agreed();
    check_one_table();
    report_what_was_reached()
}

inline say_goodbye() {
    allowed = true;
    for (i : 1 .. STEPS) { allowed = allowed && (!SEALED_REGROUP(i) || FREES(i)) }
    if
    :: allowed -> goodbye[me] = BIT(TIP(me)); TELL("seat %d says goodbye on step %d\n", me, TIP(me))
    :: else
    fi
}

inline restart() {
    restarts++;
    restarted = true;
    chosen = false;
    TELL("seat %d restarts\n", me)
}

proctype member(byte me; byte unsealed) {
    byte promised;  /* on disk: the highest epoch sealed in, beside the tip, regroup seals and goodbye */
    bool chosen;    /* in memory only: has sealed a step on this tip */
    bool restarted; /* since it entered the promised epoch */
    byte s;
end:
    do
    :: atomic { CHOOSE(MAY_SEAL); d_step { seal(); s = 0 } }
    :: atomic { CHOOSE(MAY_MAKE_FINAL); d_step { make_final(); s = 0 } }
    :: d_step { SIGNS && !CLOSED(me) && GOODBYE_MATTERS -> say_goodbye(); skip }
    :: d_step { SIGNS && !restarted && restarts < RESTARTS -> restart() }
    od
}

init {
    byte s, seat, fate, previous, alike, own;
    atomic {
        draw_tree();
        for (seat : 0 .. HONEST - 1) {
            own = 0;
            for (s : 1 .. STEPS) { own = own | (HAS(step[s].members, seat) -> BIT(s) : 0) }
            run member(seat, own)
        }
    }
}
