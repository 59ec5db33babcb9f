//! Shell completions, for both `git ultragit` and `ultragit`.

use super::{Verb, verbs};

/// Returns each file's path under `share/`, and its text.
pub fn files() -> [(&'static str, String); 5] {
    [
        ("bash-completion/completions/git-ultragit", bash()),
        ("bash-completion/completions/ultragit", bash()),
        ("zsh/site-functions/_git-ultragit", zsh()),
        (
            "fish/vendor_completions.d/git-ultragit.fish",
            fish("git-ultragit"),
        ),
        ("fish/vendor_completions.d/ultragit.fish", fish("ultragit")),
    ]
}

fn words(verb: &Verb) -> String {
    let actions = verb.actions.iter().map(|(name, _)| (*name).to_owned());
    actions
        .chain(verb.flags.iter().map(|flag| format!("--{}", flag.long)))
        .collect::<Vec<_>>()
        .join(" ")
}

fn per_verb(line: impl Fn(&Verb) -> String) -> String {
    verbs::ALL.iter().map(|verb| line(verb)).collect()
}

fn bash() -> String {
    let names = per_verb(|verb| format!("{} ", verb.name));
    let cases = per_verb(|verb| format!("    {}) choices='{}' ;;\n", verb.name, words(verb)));
    format!(
        r#"# Git's own completion calls this function for `git ultragit`.
_git_ultragit() {{
  local i verb='' seen='' choices=''
  for ((i = 0; i < COMP_CWORD; i++)); do
    if [[ $seen ]]; then verb=${{COMP_WORDS[i]}}; break; fi
    [[ ${{COMP_WORDS[i]}} == *ultragit ]] && seen=1
  done
  case $verb in
    '') choices='{names}' ;;
{cases}  esac
  COMPREPLY=($(compgen -W "$choices" -- "${{COMP_WORDS[COMP_CWORD]}}"))
}}
complete -o default -F _git_ultragit git-ultragit ultragit
"#
    )
}

fn zsh() -> String {
    let names = per_verb(|verb| format!("{} ", verb.name));
    let cases =
        per_verb(|verb| format!("  {}) compadd -- {} || _files ;;\n", verb.name, words(verb)));
    format!(
        "#compdef git-ultragit ultragit\n#description {}\nif ((CURRENT == 2)); then\n  compadd -- {names}\n  return\nfi\ncase $words[2] in\n{cases}esac\n",
        verbs::TAGLINE
    )
}

fn fish(program: &str) -> String {
    let quote = |text: &str| format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"));
    per_verb(|verb| {
        let mut lines = format!(
            "complete -c {program} -f -n __fish_use_subcommand -a {} -d {}\n",
            verb.name,
            quote(verb.summary)
        );
        let within = format!(
            "complete -c {program} -n '__fish_seen_subcommand_from {}'",
            verb.name
        );
        for (action, help) in verb.actions {
            lines += &format!("{within} -a {action} -d {}\n", quote(help));
        }
        for flag in verb.flags {
            lines += &format!(
                "{within} -l {}{} -d {}\n",
                flag.long,
                if flag.value.is_some() { " -r" } else { "" },
                quote(flag.help)
            );
        }
        lines
    })
}
