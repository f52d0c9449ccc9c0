//! `sowstone-lab spsa` and `calibrate`.

use super::run_in;

fn printed(flags: &str) -> String {
    let run = run_in(tempfile::tempdir().unwrap().path(), flags);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    run.stdout
}

#[test]
fn spsa_brings_back_the_reductions_on_any_number_of_threads() {
    let flags = "spsa --game konane --openings random:20 --nodes 1000 --option Hash=1";
    let flags = format!("{flags} --start per_cp=0 per_cp_and_depth=0");
    let tuned = printed(&format!("{flags} --games 640"));
    let per_cp = tuned.strip_prefix("per_cp=").and_then(|rest| rest.split(' ').next());
    assert!(per_cp.unwrap().parse::<i32>().unwrap() > 0, "{tuned}");
    let short = |threads| printed(&format!("{flags} --games 64 --threads {threads}"));
    assert_eq!(short(1), short(2));
}

#[test]
fn spsa_names_its_parameters_and_their_ranges() {
    for (start, cause) in [("depth=3", "there are per_cp="), ("per_cp=-1", "from 0 to 400")] {
        let run = run_in(".".as_ref(), &format!("spsa --game konane --start {start}"));
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_calibration_climbs_in_steps_to_full_strength() {
    let printed = printed("calibrate --game konane:6x6 --nodes 200 --games 80 --option Hash=1");
    let numbers = |line: &str| {
        line.split_once(' ').map(|(elo, place)| [elo, place].map(|it| it.parse::<f32>().unwrap()))
    };
    let steps = Vec::from_iter(printed.lines().map(|line| numbers(line).unwrap()));
    assert!(steps.len() > 2 && steps[0][0] == 600.0, "{printed}");
    assert!(steps.is_sorted_by(|low, high| low[0] < high[0] && low[1] < high[1]), "{printed}");
}
