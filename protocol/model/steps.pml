/* The bounds, the shared state, and every tree of valid steps within those bounds. */

#ifndef SEATS
#define SEATS 3 /* at most 7 */
#endif
#ifndef CHEATERS
#define CHEATERS 0 /* they have the last seats */
#endif
#ifndef STEPS
#define STEPS 3 /* at most 6, beside the opening step */
#endif
#ifndef GOODBYES
#define GOODBYES SEATS /* by honest members */
#endif
#ifndef RESTARTS
#define RESTARTS 0
#endif

#ifdef STORY
#define TELL(...) printf(__VA_ARGS__)
#else
#define TELL(...) skip
#endif

/* Sets of seats and sets of steps are bit masks. */
#define BIT(n) (1 << (n))
#define HAS(set, n) (((set) >> (n)) & 1)
#define HONEST (SEATS - CHEATERS)
#define EVERYBODY (BIT(SEATS) - 1)
#define HONEST_SEATS (BIT(HONEST) - 1)
#define CHEATING_SEATS (EVERYBODY - HONEST_SEATS)

#define ordinary 'o'
#define regroup 'r'
#define closing 'c'

typedef Step {
    byte kind, parent, epoch, height, members;
    byte excused;   /* the seats that it leaves out with a goodbye or evidence */
    byte seals;     /* a cheater's is there from the start */
    /* These follow from the above. */
    byte chain;     /* this step and its ancestors */
    byte recent;    /* the steps that a goodbye in a regroup on this one may name */
    byte uncounted; /* the seats excused anywhere in the chain */
    byte recorded   /* this step, or the closing step if it comes after one */
}

Step step[STEPS + 1];  /* step[0] is the opening step */
byte last[HONEST];     /* the fully sealed step that last moved each member's tip */
byte goodbye[HONEST];  /* the tip that it names, as a set */
byte leavers;          /* the honest seats whose goodbye some regroup carries */
byte restarts;

hidden byte size[128]; /* of each set of seats; constant */
hidden byte i, j, allowed, held;

#define FULLY_SEALED(s) (step[s].seals == step[s].members)
#define TIP(seat) step[last[seat]].recorded
#define CLOSED(seat) (step[TIP(seat)].kind == closing)
#define OUT(seat) (!HAS(step[last[seat]].members, seat))

#define NEW step[s]
#define PARENT step[step[s].parent]

#ifdef NO_RULE_4A
#define MAJORITY true
#else
#define MAJORITY (2 * size[NEW.members] > size[PARENT.members & ~NEW.excused])
#endif

#define STAYS 0
#define SILENT 1 /* or voted out: anybody may be, at any time */
#define EXCUSED 2

/* Honest seats are interchangeable. Of neighbours who have fared alike so far, the lower fares no worse. */
#ifdef UNREDUCED
#define IN_ORDER(f) true
#else
#define IN_ORDER(f) (!HAS(alike, seat) || f >= previous)
#endif

inline draw_members() {
    for (seat : 0 .. SEATS - 1) {
end_of_a_mirrored_tree:
        if
        :: !HAS(PARENT.members, seat) || IN_ORDER(SILENT) -> fate = SILENT
        :: HAS(PARENT.members, seat) && IN_ORDER(STAYS) ->
            fate = STAYS;
            NEW.members = NEW.members | BIT(seat)
        :: HAS(PARENT.members, seat) && size[(leavers | BIT(seat)) & HONEST_SEATS] <= GOODBYES ->
            fate = EXCUSED;
            NEW.excused = NEW.excused | BIT(seat);
            leavers = (leavers | BIT(seat)) & HONEST_SEATS
        fi;
        alike = (fate == previous -> alike : alike & ~BIT(seat));
        previous = fate
    }
}

/* Steps are numbered in the order of their epochs. Only that order matters, so epochs leave no gaps. */
inline draw_step() {
    do
    :: NEW.parent < s - 1 -> NEW.parent++
    :: break
    od;
    NEW.epoch = step[s - 1].epoch;
    if
    :: NEW.kind = regroup;
        if
        :: NEW.epoch++
        :: NEW.epoch > PARENT.epoch /* a rival in the same epoch */
        fi;
        draw_members()
    :: PARENT.epoch == NEW.epoch && step[PARENT.recorded].kind != closing ->
        if
        :: NEW.kind = ordinary
        :: NEW.kind = closing
        fi;
        NEW.members = PARENT.members
    fi;
end_of_an_invalid_tree:
    (NEW.members & HONEST_SEATS) && MAJORITY;
    d_step {
        NEW.height = PARENT.height + 1;
        NEW.seals = NEW.members & CHEATING_SEATS;
        NEW.chain = PARENT.chain | BIT(s);
        NEW.recent = (NEW.kind == ordinary -> BIT(NEW.parent) : PARENT.recent) | BIT(s);
        NEW.uncounted = PARENT.uncounted | NEW.excused;
        NEW.recorded = (step[PARENT.recorded].kind == closing -> PARENT.recorded : s);
        TELL("step %d (%c): on step %d, epoch %d, members 0x%x, excused 0x%x\n",
            s, NEW.kind, NEW.parent, NEW.epoch, NEW.members, NEW.excused)
    }
}

inline draw_tree() {
    d_step {
        for (s : 1 .. EVERYBODY) { size[s] = size[s >> 1] + (s & 1) }
        step[0].kind = ordinary;
        step[0].members = EVERYBODY;
        step[0].seals = EVERYBODY;
        step[0].chain = BIT(0);
        step[0].recent = BIT(0);
        alike = HONEST_SEATS & ~BIT(0)
    }
    for (s : 1 .. STEPS) { draw_step() }
}
