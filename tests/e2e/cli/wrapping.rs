//! Text is wrapped by the columns that it takes on a terminal.

use unicode_width::UnicodeWidthStr;

use crate::harness::Repo;

#[test]
fn wide_characters_fit_the_terminal_and_none_is_lost() {
    let repo = Repo::ready();
    let subject = "接続プールを導入する🚀".repeat(5);
    let reason = "连接池耗尽了套接字，所以 pool 需要上限。🔥👍🏽 ".repeat(8);
    repo.stage_function("pool");
    repo.commit_because(&subject, reason.trim());
    let letters = |text: &str| text.replace([' ', '\n', '│'], "");
    for verb in ["show", "log"] {
        for width in [40, 61] {
            let call = repo.ultragit(&[verb]).env("COLUMNS", width.to_string());
            let text = call.ok().text();
            let widest = text.lines().map(UnicodeWidthStr::width).max().unwrap();
            assert!((width - 3..=width).contains(&widest), "{widest}:\n{text}");
            assert!(letters(&text).contains(&subject), "{text}");
            assert!(letters(&text).contains(&letters(&reason)), "{text}");
        }
    }
}
