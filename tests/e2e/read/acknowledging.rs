//! Assumptions in plain commit messages, and what waives a change to their targets.

use serde_json::json;

use super::{ASSUMPTION, POOL, Project, TLS, function};

fn id(p: &Project) -> String {
    p.dependent("limits.rs")["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_messages_assumption_keeps_its_id_through_amend_and_rebase() {
    let p = Project::retrying();
    let first = id(&p);
    p.sh("git commit -q --amend --reset-author -m Reworded -m 'ASSUMES: RETRY_LIMIT is 4.'");
    p.sh("git switch -qc base HEAD~ && git commit -q --allow-empty -m Base");
    p.sh("git rebase -q base main");
    assert_eq!(id(&p), first);
    assert_eq!(p.report(&[])["has_notes"], false);
}

#[test]
fn a_trailer_waives_its_change_and_no_later_one() {
    let p = Project::retrying();
    let (id, start) = (id(&p), p.rev("HEAD"));
    let since_start = format!("{start}..HEAD");
    p.edit("limits.rs", "= 4", "= 8");
    p.git(&["add", "-A"]).ok();
    let waiver = p.commit(&format!("Raise\n\nultragit-ack: ffffffff, {}", &id[..6]));
    let report = p.report(&[&since_start]);
    assert_eq!(report["dependents"], json!([]));
    assert_eq!(report["waived"][0]["acknowledged_by"], waiver);

    p.edit("limits.rs", "= 8", "= 16");
    let later = p.save();
    assert_eq!(p.finding(&[&since_start])["changed_by"], later);
    p.commit(&format!("Reviewed\n\nUltragit-Ack: {id}"));
    p.is_quiet(&[&since_start]);
    p.edit("limits.rs", "= 16", "= 8");
    p.finding(&[]);
}

#[test]
fn a_change_that_is_put_back_is_none() {
    let p = Project::retrying();
    p.edit("limits.rs", "= 4", "= 8");
    p.save();
    p.sh("git revert --no-edit HEAD");
    p.is_quiet(&["HEAD~2..HEAD"]);
    p.is_quiet(&["HEAD"]);
}

#[test]
fn a_staged_change_counts_although_the_working_file_is_put_back() {
    let p = Project::retrying();
    p.edit("limits.rs", "= 4", "= 8");
    p.is_quiet(&["--staged"]);
    p.git(&["add", "-A"]).ok();
    p.edit("limits.rs", "= 8", "= 4");
    assert_eq!(p.finding(&[])["after"], "8");
    p.finding(&["--staged"]);
}

#[test]
fn an_assumption_made_inside_the_range_starts_at_its_own_commit() {
    let p = Project::retrying();
    p.sh("git switch -qc topic");
    p.edit("limits.rs", "= 30", "= 60");
    p.write("waiter.rs", function("waiter"));
    p.git(&["add", "-A"]).ok();
    p.commit("Wait\n\nAssumes WAIT_SECS is 60");
    p.write("other.rs", function("other"));
    p.save();
    p.is_quiet(&[]);
    p.edit("limits.rs", "= 60", "= 30");
    p.save();
    assert_eq!(p.finding(&[])["before"], "60");
}

#[test]
fn a_note_and_a_message_that_say_the_same_are_one_assumption_with_two_ids() {
    let p = Project::new();
    p.add("src/tls.rs", TLS, "cached");
    p.stage("src/pool.rs", POOL);
    p.ultragit(&[
        "commit",
        "-qm",
        "Pool",
        "-m",
        ASSUMPTION,
        "--dependencies",
        ASSUMPTION,
    ])
    .ok();
    p.dependent("src/tls.rs");
    let clone = Project(p.clone_as("without-notes", &[]));
    clone.raise_limit();
    clone.save_acknowledged();
    p.git(&["pull", "-q", "--ff-only", &clone.url(), "main"])
        .ok();
    assert_eq!(p.report(&["HEAD"])["waived"].as_array().unwrap().len(), 1);
    p.is_quiet(&["HEAD"]);
}

#[test]
fn superseded_and_expired_records_are_not_watched() {
    let p = Project::retrying();
    p.stage("waiter.rs", function("waiter"));
    p.commit("Wait\n\nAssumes: WAIT_SECS is 30\nRecord-Id: r-wait01");
    p.stage("sleeper.rs", function("sleeper"));
    p.commit("Sleep\n\nAssumes: WAIT_SECS is short\nExpires: 2001-01-01");
    p.edit("limits.rs", "= 30", "= 60");
    assert_eq!(p.finding(&[])["file"], "waiter.rs");
    p.commit("Let it go\n\nSupersedes: r-wait01");
    p.is_quiet(&[]);
}

#[test]
fn a_test_merge_is_never_named_and_the_authors_acknowledgement_clears_it() {
    let p = Project::retrying();
    p.stage("user.rs", function("user"));
    p.commit("Use\n\nAssumes `caller` stores its output");
    p.sh("git switch -qc topic");
    p.edit("caller.rs", "caller_target", "elsewhere");
    let own = p.save();
    p.sh("git switch -q main");
    p.edit("caller.rs", "caller_options", "defaults");
    p.save_acknowledged();
    let merge = "git switch -q --detach main && git merge -q --no-ff --no-edit topic";
    p.sh(merge);
    let finding = p.finding(&["main..HEAD"]);
    assert_eq!(finding["changed_by"], own);
    assert_eq!(p.report(&["main..HEAD"])["tip"], own);

    p.sh("git switch -q topic");
    p.commit(&format!(
        "Reviewed\n\nUltragit-Ack: {}",
        finding["id"].as_str().unwrap()
    ));
    p.sh(merge);
    p.is_quiet(&["main..HEAD"]);
}

#[test]
fn every_assumption_is_listed_with_its_state() {
    let p = Project::retrying();
    p.stage("waiter.rs", function("waiter"));
    p.commit("Wait\n\nAssumes: WAIT_SECS is 30\nAssumes: NO_SUCH_NAME is set");
    p.edit("limits.rs", "= 4", "= 8");
    let report = p.report(&["--all"]);
    let listed = report["assumptions"].as_array().unwrap().iter();
    let mut states: Vec<_> = listed
        .map(|it| (it["state"].to_string(), &it["nature"]))
        .collect();
    states.sort_by_key(|(state, _)| state.clone());
    assert_eq!(
        Vec::from_iter(
            states
                .iter()
                .map(|(state, nature)| format!("{state} {nature}"))
        ),
        [
            r#""changed" "Assumes RETRY_LIMIT is 4""#,
            r#""unchanged" "Assumes WAIT_SECS is 30""#,
            r#""watching-nothing" "Assumes NO_SUCH_NAME is set""#,
        ]
    );
}

#[test]
fn a_whole_file_that_the_first_release_watched_is_narrowed_under_its_id() {
    let p = Project::new();
    p.add("limits.toml", "max_size = 16\nmin_size = 2\n", "limited");
    p.assume("pool.rs", POOL, "Assumes max_size in limits.toml is 16");
    let mut note = p.note("HEAD").unwrap();
    let mut regions = note["regions"].as_array_mut().unwrap().iter_mut();
    let stored = regions
        .find_map(|it| it["semantic_dependencies"].get_mut(0))
        .unwrap();
    *stored = json!({
        "file": "limits.toml", "anchor": null, "digest": "c2a9f49d2897",
        "nature": stored["nature"], "context": stored["context"],
    });
    let hashed = json!([stored["context"], "limits.toml", null]).to_string();
    p.put_note("HEAD", &note.to_string());

    p.edit("limits.toml", "= 2", "= 4");
    p.is_quiet(&[]);
    p.edit("limits.toml", "= 16", "= 8");
    let finding = p.finding(&[]);
    assert_eq!(finding["on"]["anchor"], "max_size");
    assert_eq!(
        finding["id"],
        sha1_smol::Sha1::from(hashed).hexdigest()[..12]
    );
}
