/* What must hold. -DONLY=AGREED, ONE_TABLE or UNFRAMED checks just that one. */

#define AGREED 1
#define ONE_TABLE 2
#define UNFRAMED 4
#ifndef ONLY
#define ONLY (AGREED | ONE_TABLE | UNFRAMED)
#endif

hidden byte agreed, one_table, unframed, cheaters_regroups;

#define ON_ONE_CHAIN(a, b) (HAS(step[a].chain, b) || HAS(step[b].chain, a))

/* A regroup after the closing step is not recorded, but those whom it leaves out have left the table. */
#ifdef TABLE_AS_RECORDED
#define TABLE(seat) step[TIP(seat)].members
#else
#define TABLE(seat) step[last[seat]].members
#endif
#define TOGETHER(a, b) (HAS(TABLE(a) & TABLE(b), a) && HAS(TABLE(a) & TABLE(b), b))

/* Of two honest members who are at each other's table, one's history is a prefix of the other's. */
inline check_agreed() {
    for (i : 0 .. HONEST - 1) {
        agreed = !(ONLY & AGREED) || !TOGETHER(me, i) || ON_ONE_CHAIN(TIP(me), TIP(i));
        assert(agreed)
    }
}

#ifdef EVEN_WITH_A_CHEATERS_SEAL
#define CHEATER_TOOK_PART(a, b) false
#else
#define CHEATER_TOOK_PART(a, b) ((step[a].chain ^ step[b].chain) & cheaters_regroups)
#endif

/* A group can play on from a step that is final for all its honest members. All such steps lie on one
 * chain, unless a cheater is a member of a regroup after the point where they part. */
inline check_one_table() {
    held = 0;
    cheaters_regroups = 0;
    for (i : 1 .. STEPS) {
        allowed = FULLY_SEALED(i);
        for (j : 0 .. HONEST - 1) {
            allowed = allowed && (!HAS(step[i].members, j) || HAS(step[TIP(j)].chain, step[i].recorded))
        }
        held = held | (allowed << i);
        cheaters_regroups = cheaters_regroups |
            (step[i].kind == regroup && (step[i].members & CHEATING_SEATS) -> BIT(i) : 0);
        for (j : 1 .. i - 1) {
            one_table = (!(ONLY & ONE_TABLE) || !HAS(held, i) || !HAS(held, j) ||
                ON_ONE_CHAIN(step[i].recorded, step[j].recorded) || CHEATER_TOOK_PART(i, j));
            assert(one_table)
        }
    }
}

#define SAME_PLACE(a, b) (step[a].epoch == step[b].epoch && step[a].height == step[b].height)
#define GOES_BACK_ON(a, b) \
    (step[a].kind != regroup && step[b].epoch > step[a].epoch && !HAS(step[b].chain, step[a].parent))

/* No two seals of an honest member are grounds for naming it when transcripts are compared. */
inline check_unframed() {
    for (i : 1 .. STEPS) {
        unframed = (!(ONLY & UNFRAMED) || i == s || !HAS(step[i].seals, me) ||
            !(SAME_PLACE(i, s) || GOES_BACK_ON(i, s) || GOES_BACK_ON(s, i)));
        assert(unframed)
    }
}

/* A verifier compiled with -DPRINTF prints each of these once, to show that its search was not idle. */
hidden byte reported;
#define WITNESS(n, condition, text) \
    if \
    :: (condition) && !HAS(reported, n) -> reported = reported | BIT(n); printf(text) \
    :: else \
    fi

inline report_what_was_reached() {
    WITNESS(0, step[s].kind == regroup && !OUT(me), "reached: regroup\n");
    WITNESS(1, step[s].kind == ordinary && step[s].members != EVERYBODY, "reached: smaller table\n");
    WITNESS(2, (step[s].excused & HONEST_SEATS) && !OUT(me), "reached: goodbye\n");
    WITNESS(3, (step[s].excused & CHEATING_SEATS) && !OUT(me), "reached: cheater out\n");
    WITNESS(4, OUT(me) && goodbye[me] == 0, "reached: put out\n");
    WITNESS(5, restarted && !OUT(me), "reached: restart\n");
    WITNESS(6, s != TIP(me) && !OUT(me), "reached: late closing\n");
    WITNESS(7, FULLY_SEALED(1) && !HAS(step[s].chain, 1), "reached: dropped step\n")
}
