//! Every word of the language, once. The reader, completion, the reference and the playtester's prompt all use this.

use std::fmt::Write;

use super::checked::Timing;
use super::limits::*;
use super::vocabulary::{RollValue, Vocabulary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Trigger,
    Effect,
    Expression,
    Function,
    Declaration,
    Game,
}

pub struct Entry {
    pub topic: Topic,
    /// Its keywords, between commas.
    pub words: &'static str,
    pub usage: &'static str,
    pub meaning: &'static str,
}

impl Entry {
    pub fn word(&self) -> &'static str {
        self.words.split([',', ' ']).next().unwrap_or_default()
    }
}

pub fn of(topic: Topic) -> impl Iterator<Item = &'static Entry> {
    GLOSSARY.iter().filter(move |entry| entry.topic == topic)
}

const TOPICS: [(Topic, &str); 6] = [
    (Topic::Trigger, "Triggers"),
    (Topic::Effect, "Effects"),
    (Topic::Expression, "Expressions"),
    (Topic::Function, "Functions"),
    (Topic::Declaration, "Declarations"),
    (Topic::Game, "A game's file"),
];

macro_rules! glossary {
    ($($topic:ident $words:literal $usage:literal $meaning:literal)*) => {
        &[$(Entry { topic: Topic::$topic, words: $words, usage: $usage, meaning: $meaning }),*]
    };
}

pub const GLOSSARY: &[Entry] = glossary! {
    Trigger "before" "before attack if round == 1" "Acts before a roll, or before an event that can be cancelled. `before any roll` meets every roll."
    Trigger "after" "after attack if margin >= 3" "Acts once the dice have fallen. A roll has `natural` and `total`, and if it has a number to reach, `needed`, `margin`, `success` and `shortfall`."
    Trigger "on, ally's, foe's, on me" "on ally's fall" "The same as `after`. A trigger meets its bearer's own events, or with `ally's` or `foe's` those of anyone else on that side. `before foe's attack on me` meets only those aimed at the bearer."
    Trigger "once, twice, times a fight, not stacking" "on round_start if round > 2, twice a fight" "A limit for each bearer: `once`, `twice` or `3 times`, `a turn`, `a round` or `a fight`. A use is spent only when the trigger does something. With `not stacking`, only the first of several bearers acts on one event."
    Trigger "action, costing" "action feint \"Feint\" costing 1 if not foe.shaken, once a round" "Something to spend actions on, against the present target, `foe`. For each action the first whose test holds is taken: those of abilities and house rules by priority, then the game's own."
    Effect "add, as" "add 2 as \"high ground\"" "Adds to the roll, before or after it. More is better for the one who rolls. A log names the rule, and before a roll the label too."
    Effect "advantage" "advantage" "Before a roll. It does not stack, and cancels with disadvantage."
    Effect "disadvantage" "disadvantage" "Before a roll."
    Effect "roll, roll again, keeping the better, against, under" "roll trip \"Trip\" = d20 + 2 against 12" "Makes a named roll, which is an event of its own. It succeeds by reaching what follows `against`, or staying at or below what follows `under`; add `, always if natural == 20` or `, never if natural == 1`. The lines below it see `total`, `success` and the rest, and any line sees the latest as `trip.total`. `foe rolls resist = …` has another roll, though names keep their meaning. Where the sum names `edge` (1 with advantage, -1 with disadvantage), it decides what those do. With `, quietly` the next `say` shows the dice, and `{working}` there lists the parts. `, not counted` suits a sum that throws no dice of its own. After a roll, `roll again` repeats it, and `roll again keeping the better` or `the worse` chooses."
    Effect "succeed" "succeed" "After a roll, changes its result."
    Effect "fail" "fail" "After a roll, changes its result."
    Effect "cancel" "cancel" "Stops an event that has the value `cancelled`."
    Effect "gains, loses, becomes, up to, down to, for this round, at once, quietly" "foe.armor loses 1, down to 0, for 2 rounds" "Changes a stat, a counter, a track, a piece of gear (`weapon becomes \"unarmed\"`, `shield becomes none`), one of its numbers, or an event's value. A change to a number of gear stays with the fighter, whatever it holds next. `up to` and `down to` bound it. It lasts the fight, or `for this round`, or `for 2 rounds` after this one, or `for 1 turn` of its owner's; a passing change from one line does not stack with itself. In a game whose changes wait for the end of the round, `at once` makes it count now; counters and changes `for this round` always do. `quietly` keeps it out of the log."
    Effect "is, is no longer" "foe is shaken for 1 round" "Gives or ends a condition. It does not stack: the later end counts."
    Effect "free" "free attack on foe" "An attack, or any action of a game's file, that costs nothing."
    Effect "flee, flees, falls" "flee" "Leaves the fight. Also `foe flees`. With `foe falls` or `self falls`, that fighter is out."
    Effect "if, else" "if margin >= 5" "With an indented block, and then any number of `else if` and one `else`."
    Effect "let" "let bonus = round / 2" "Names a value until the end of its block. It can be changed like a counter."
    Effect "repeat" "repeat 3" "Plays its block so many times."
    Effect "for each, in, where" "for each friend in allies where friend.standing" "Plays its block for each standing ally or foe."
    Effect "stop" "stop" "Skips the rest of the trigger, action or step."
    Effect "count, by" "count criticals \"Critical hits\" by 1" "Adds to a figure of your own in the results. For a game's `report`, it can count `in row` and `in column` 0 to 7. In a game that counts `hits`, the odds give the chance of one."
    Effect "say" "say \"{self} trips {foe}.\" as success" "Adds a line to the log, with any value between braces. Its tone can be `success`, `failure`, `harm` or `loss`."
    Expression "self, foe, ally, nobody, standing" "foe.weapon.damage" "A bare name is the bearer's. `foe` is its opponent in the event, or in `foe's` the one who acts. `ally` is the one who acts in `ally's`, and the one acted on in `foe's`. Every value of `nobody` is 0."
    Expression "round" "round % 2 == 0" "Whole numbers, with `+ - * / %` and `< <= > >= == !=`. Division rounds down, and by zero gives 0. Sums stop at about two billion."
    Expression "and, or, not, yes, no, then" "if foe is shaken and not round == 1 then 2 else 0" "Yes and no are not numbers: turn them into one with `if`."
    Expression "has" "foe.tags has \"undead\"" "Asks of a list: tags, traits, abilities or terrain. A fighter's tags and abilities include its gear's. A choice or a piece of gear is compared: `weapon == \"sword\"`."
    Expression "exploding, keep highest, keep lowest, rerolling, counting" "4d6 keep highest 3" "Dice: `d20`, `2d6`, `(skill)d6`, `d(size)`. After them, `exploding` rolls a highest face again and adds it, `rerolling 2` rolls each 1 or 2 once more, and `counting 5` gives the number of dice that reach 5, with each explosion as one more die. A stat that holds dice is rolled where it is read, and has `.dice` and `.flat`."
    Expression "rules, field" "rules.morale" "Whether a built-in rule is on. `rules.KEY.PARAMETER` and `field.KEY` are settings, by their paths in a scenario."
    Function "min" "min(a, b)" "The least of two or more."
    Function "max" "max(a, b)" "The greatest of two or more."
    Function "abs" "abs(margin)" "The number without its sign."
    Function "floor" "floor(a / 2)" "The number itself, since division already rounds down."
    Function "count" "count(foes where it is shaken)" "How many standing `foes` or `allies` pass a test. `it` is each in turn. Allies leave out the bearer."
    Function "any" "any(allies)" "Whether there is one."
    Function "sum" "sum(allies, it.rage)" "A number, added over a group."
    Function "highest" "highest(foes, it.rage)" "The member for whom a number is highest: the earlier on a tie, and `nobody` of an empty group."
    Function "lowest" "lowest(foes where it != foe, it.rage)" "The member for whom it is lowest."
    Function "first" "first(allies)" "The earliest in the roster."
    Function "random" "random(foes)" "Any one."
    Function "showing" "showing(6)" "How many of the dice thrown last show this face, or with `showing(5, 6)` one of these."
    Function "matching_dice" "matching_dice() >= 2" "The most of those dice that show one face."
    Function "highest_die" "highest_die()" "The highest of those dice."
    Function "lowest_die" "lowest_die()" "The lowest of those dice."
    Function "die" "die(1)" "One of those dice, by its place."
    Declaration "about" "about \"What it does, as a rulebook would say.\"" "Describes the rule, or the declaration that it is indented under."
    Declaration "number" "number bonus \"Bonus\" = 3 from 0 to 10" "A parameter, with a field in forms and a path for sweeps. It can also hold dice: `= 1d6`."
    Declaration "switch" "switch lethal \"Lethal\" = no" "A parameter that is yes or no."
    Declaration "choice" "choice keep \"Keep\" = high of high, low" "A parameter that is one of some words."
    Declaration "counter" "counter rage \"Rage\" = 0" "A value that every fighter has, and that starts anew each fight. Logs show it if it has a label."
    Declaration "condition" "condition shaken \"Shaken\"" "Something that a fighter can be. Triggers indented under it hold for whoever is. Harm that they do to that fighter or its allies comes from whoever gave it the condition last, and so do the conditions that they spread."
    Declaration "define" "define half(n) = n / 2" "Names an expression. Without brackets it is a value of every fighter's, worked out wherever it is read. It can use only what stands above it."
    Declaration "table" "table bonus_for" "A function of one number, with indented rows like `up to 2: 0`, `3 to 5: 1`, `6: 2`, `7 or more: 3` and `else: 0`."
    Declaration "to" "to strike(amount, victim: fighter)" "A step of your own, with a block. It is an event too. Take it with `strike(3, foe)`, or have another do so with `foe.strike(3, self)`. A value is a `number` unless it is a `fighter`, a `switch` or a `word`."
    Declaration "uses" "uses feint" "Shares another ability's counters, conditions and rolls."
    Declaration "priority" "priority 10" "At one event, the game's own rules act first, and then the higher priority. At 0, house rules go before abilities, and those go by key."
    Declaration "language" "language 1" "The version of the language, which is 1 if none is given."
    Game "game" "game d20 \"Armor class and hit points\"" "The first line: the key and the title."
    Game "credit" "credit \"Whose game this is.\"" "Shown beside its rules."
    Game "harm" "harm \"the hit points taken\"" "What \"harm done\" counts in results: all that tracks lose to foes."
    Game "stat" "stat ac \"Armor class\" = 10 from 0 to 40" "A fighter's field. Its default gives its type: a number, `yes` or `no`, dice (`1d6`, or `dice 10`), `a of a, b`, or a list, `any of a, b`. Under it can stand `about`, `section \"Skills\"`, `option a \"Its meaning.\"`, `step 10`, `empty means rules.KEY.PARAMETER`, `turns on KEY`, `descriptive` and `in scenarios only`."
    Game "gear" "gear weapon \"Weapon\" from weapons \"Weapons\"" "A fighter's piece of gear and its kind in the library, with `= KEY` for a default. Its `stat` lines are indented under it, and read as `weapon.damage`. With none in hand they are 0."
    Game "formula" "formula defense \"Defense\" = 10 + agility" "A derived number that a designer can edit on the Rules page, over number stats and variables. It reads as `sheet.defense`, and as `defense` if that name is free. Under it, `shown if` says when a sheet has it, and `main if` when a short stat line does."
    Game "variable" "variable weapon_bonus \"The weapon's bonus\" = weapon.bonus" "A `define` that formulas can use."
    Game "track" "track hp \"Hit points\" from hp" "What harm takes: it falls `from` a value, or rises from 0 `up to` one, which is `hp.full`. It can begin elsewhere: `, starting at 3`. It may take over the name of a stat or a formula."
    Game "out" "out when hp <= 0" "Tested whenever one of a fighter's tracks changes. Without it, a fighter is out when its last track is spent."
    Game "order" "order each round by fighter, together" "Turn order: `once` or `each round`, `by fighter` or `by side`. Its block makes a roll or sets `rank`, and the higher goes first; a side's is its first fighter's. Ties are drawn by lot. With `together`, those of equal rank, or a whole side, act before anyone they fell is out. In its turn a fighter takes one action, or as many as `define actions = …` says, and picks a target for each. `define threat = …` is what the targeting \"strongest\" goes by."
    Game "fact" "fact wounded \"Wounded\"" "Offers a value that is yes or no in the form of a house rule. With `foe_` before its name, it is the foe's."
    Game "report" "report attacks \"Attacks\"" "A table of your own in results, with `, if rules.KEY` only while that rule is on, and with `, in the odds` among the odds of one action. Each `column rate \"Hit\" = hits per attacks, as a rate` divides one count by another, or `per fight`. It has a row for each side, or after `heading roll \"Roll\"` one for each `row \"Failed\" = 2 to 3` of the counts. A count can be narrowed `in row 0` and `in column 1`, and `all hits` takes in every row. `chart bars`, `horizontal bars` or `heat map` draws it, `of` some columns or all."
    Game "note" "note if speed > 6, \"{self} is quick.\"" "A sentence on a fighter's sheet."
    Game "warn" "warn overloaded at armor if load > 5, \"{self} carries too much.\"" "A warning with this code, about that field."
    Game "refuse" "refuse at hp if hp.full > 99, \"Enter at most 99.\"" "Turns the fighter down before the fight. With `at rules.KEY.PARAMETER` it turns down that setting."
    Game "rule" "rule flanking \"Flanking\"" "An optional rule with a switch. Under it stand `about`, `origin published` (or `named`, `proposed`, `assumed`), `group \"Options\"`, `off` or `always on`, and its parameters and triggers."
};

/// The language's reference, as Markdown. Its `games` topic is left out unless asked for.
pub fn reference(with_games: bool) -> String {
    let mut text = String::new();
    for (topic, title) in TOPICS.into_iter().filter(|topic| with_games || topic.0 != Topic::Game) {
        _ = writeln!(text, "## {title}\n");
        of(topic).for_each(|entry| _ = writeln!(text, "- `{}`: {}", entry.usage, entry.meaning));
        text.push('\n');
    }
    _ = writeln!(
        text,
        "## Limits\n\nA rule has at most {LONGEST_RULE} characters and a game {LONGEST_GAME}. Blocks and brackets nest \
         {DEEPEST_NESTING} deep. A block repeats at most {MOST_REPEATS} times, or {MOST_TURNS} with those around it. A throw has at most {MOST_DICE} dice of \
         {MOST_SIDES} sides, and a die explodes at most {MOST_EXPLOSIONS} times. No trigger sets itself off, and a chain \
         of them ends {DEEPEST_TRIGGER} after the first. Rules whose worst case would take too long are refused before \
         the first fight."
    );
    text
}

impl Vocabulary {
    /// What this game's rules can name, as Markdown. Settings are left out: they are the paths of a scenario.
    pub fn reference(&self) -> String {
        let mut text = "Events:\n\n".to_owned();
        let mut explained = std::collections::HashSet::new();
        for (name, event) in self.events.iter().filter(|(_, event)| !event.timings.is_empty()) {
            let word = if event.timings.contains(&Timing::Before) { "before/after" } else { "on" };
            let values = event
                .values
                .iter()
                .filter(|value| RollValue::READ.iter().all(|it| !value.name.ends_with(&format!(".{}", it.1))));
            let value = |it: &super::Value| {
                let change = if it.can_change { " (can change)" } else { "" };
                let is_new = explained.insert(format!("{} {}", it.name, it.help));
                if is_new { format!(" `{}`{change}: {}", it.name, it.help) } else { format!(" `{}`{change}.", it.name) }
            };
            let mut earlier: Vec<&str> =
                event.values.iter().filter_map(|it| Some(it.name.split_once('.')?.0)).collect();
            earlier.dedup();
            let earlier: Vec<String> = earlier.iter().map(|roll| format!("`{roll}.total`")).collect();
            let earlier = match earlier.is_empty() {
                true => String::new(),
                false => format!(" It sees {}, and any other value of those rolls.", earlier.join(", ")),
            };
            _ = writeln!(text, "- `{word} {name}`: {}{}{earlier}", event.help, values.map(value).collect::<String>());
        }
        if !self.properties.is_empty() {
            text.push_str("\nA fighter's values (those with * cannot be changed):\n\n");
        }
        for (name, it) in self.properties.iter().filter(|(name, _)| !name.contains('/')) {
            let options = if it.options.is_empty() { String::new() } else { format!(" ({})", it.options.join(", ")) };
            let (mark, help) =
                (if it.can_change { "" } else { "*" }, if it.help.is_empty() { &it.label } else { &it.help });
            _ = writeln!(text, "- `{name}`{mark}, {}{options}: {help}", it.ty.described());
        }
        let verbs = self.verbs.iter().filter(|(_, help)| !help.is_empty());
        verbs.for_each(|(name, help)| _ = write!(text, "\n`{name}`: {help}\n"));
        text
    }
}
