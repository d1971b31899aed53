//! Knows the program's other files by their members, so that one given as a scenario gets one message and not a fault
//! for each member.

use serde_json::Value;

const FROM_ITS_PAGE: &str = "For its scenario, open the run in the history and choose Export, then Scenario.";
const IN_A_MEMBER: &str = "Its scenario is its member \"scenario\", which can be saved as a file of its own.";

/// The members that mark a file, what it is, and what to do.
const FILES: [(&[&str], &str, &str); 6] = [
    (&["engine_version", "metrics"], "the result of a run", FROM_ITS_PAGE),
    (&["engine_version", "tables"], "the result of an experiment", IN_A_MEMBER),
    (&["engine_version", "report"], "a run from the history", IN_A_MEMBER),
    (&["engine_version", "verdict"], "the log of one fight", FROM_ITS_PAGE),
    (&["engine_version", "systems"], "a snapshot", "Upload it under Snapshots, or give it to a command as --snapshot."),
    (&["finding", "tables"], "the report of a result", FROM_ITS_PAGE),
];

pub(super) fn what_it_is(json: &Value) -> Option<String> {
    let has = |member: &&str| json.get(member).is_some();
    let (_, what, advice) = FILES.iter().find(|(members, ..)| members.iter().all(has))?;
    Some(format!("This is {what}, not a scenario. {advice}"))
}
