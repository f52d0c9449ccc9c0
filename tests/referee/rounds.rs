//! Swiss and knockout tournaments.

use super::Arena;

fn tournament(format: &str) -> String {
    let engines = [1, 3, 5, 7, 9].map(|level| format!("--engine name=l{level} level={level}"));
    format!(
        "match --game oware --seed 3 --games 4 --nodes 2000 --format {format} {}",
        engines.join(" ")
    )
}

#[test]
fn a_tournament_in_rounds_resumes_to_the_same_games_and_table() {
    // In the knockout, a bye takes the weakest engine to the second round.
    for (format, weakest_rank) in [("swiss --rounds 3", 5), ("knockout", 3)] {
        let (arena, flags) = (Arena::new(), tournament(format));
        let summary = arena.summary(&format!("{flags} --concurrency 2 --out whole"));
        assert_eq!(summary["rounds"].as_array().unwrap().len(), 3);
        assert_eq!(summary["players"][0]["rank"], weakest_rank, "{summary}");
        assert_eq!(arena.summary("report whole --html page.html"), summary);
        assert!(arena.read("page.html").contains("Round 3"));

        arena.write("cut", String::from_iter(arena.read("whole").split_inclusive('\n').take(8)));
        assert!(arena.run("report cut").stderr.contains("is not finished"));
        assert_eq!(arena.summary("match --resume --out cut"), summary);
        assert_eq!(arena.games(&["cut"]), arena.games(&["whole"]));
    }
}

#[test]
fn what_rounds_cannot_do_is_refused() {
    let arena = Arena::new();
    arena.refuses(&tournament("swiss --shard 1/2"), 2, "there is no --shard");
    arena.refuses(&tournament("knockout --rounds 2"), 2, "is for --format swiss");
}
