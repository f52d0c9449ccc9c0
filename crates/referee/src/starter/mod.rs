//! Kits to hand out: a bot that already plays, with places for the rules, the evaluation and the search.

use sowstone_core::game::Scene;
use sowstone_engine::Board;

use crate::SetupError;

#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum KitLanguage {
    Python,
    Java,
    #[value(alias = "c++")]
    Cpp,
}

/// The kit's files, by name. In a template, the lines from `@if FAMILY…` to `@end` are for those
/// families of games alone, and `@NAME@` stands for a fact about the game.
pub fn kit(
    rules: &Board,
    language: KitLanguage,
) -> Result<[(&'static str, String); 3], SetupError> {
    let (spec, fen) = (rules.spec(), rules.fen());
    let (family, width, height, term) = match rules.scene() {
        Some(Scene::Squares { size, .. }) => ("squares", size.width, size.height, "moves-lead"),
        Some(Scene::Columns { size, .. }) => {
            ("columns", size.width, size.height, "winning-cells-lead")
        }
        Some(other) => {
            ("pits", other.seeds().map_or(0, |it| it.len() as u32 / 2 - 1), 2, "store-lead")
        }
        None => {
            return Err(
                format!("there is no kit for {spec}, which has no picture of its board").into()
            );
        }
    };
    let (file, source) = match language {
        KitLanguage::Python => ("bot.py", include_str!("bot.py.in")),
        KitLanguage::Java => ("Bot.java", include_str!("Bot.java.in")),
        KitLanguage::Cpp => ("bot.cpp", include_str!("bot.cpp.in")),
    };
    let facts = [
        ("@GAME@", spec),
        ("@START@", fen),
        ("@WIDTH@", width.to_string()),
        ("@HEIGHT@", height.to_string()),
        ("@FILE@", file.into()),
        ("@TERM@", term.into()),
        ("@BOARD@", rules.to_string().trim_end().into()),
        ("@MOVES@", rules.legal_moves().join(" ")),
    ];
    let fill = |template: &str| {
        let (mut text, mut is_wanted) = (String::new(), true);
        for line in template.lines() {
            match line.strip_prefix("@if ") {
                Some(families) => is_wanted = families.split(' ').any(|it| it == family),
                None if line == "@end" => is_wanted = true,
                None if is_wanted => text.extend([line, "\n"]),
                None => {}
            }
        }
        facts.iter().fold(text, |text, (name, fact)| text.replace(name, fact))
    };
    let files = [
        (file, source),
        ("README.md", include_str!("README.md.in")),
        ("evaluation.toml", include_str!("evaluation.toml.in")),
    ];
    Ok(files.map(|(name, template)| (name, fill(template))))
}
