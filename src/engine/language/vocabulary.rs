//! What a game lets rules refer to: its fighters' properties, its settings, its events and its verbs.

use std::sync::Arc;

use indexmap::IndexMap;

use super::checked::{Expr, Function, Name, Operator, Step, Timing, Type};
use crate::engine::rulebook::{ABILITIES, CUSTOM_STATS, FIGHTERS, Kind};
use crate::engine::{Field, Ruleset, Spec};

/// The event in which a fighter chooses among its actions. Its values are those left, and what the choice cost.
pub const ACTION: &str = "action";
/// A track's loss, in a game that has tracks: an event, and the verb by which the game's Rust hears of it.
pub const HARM: &str = "harm";
/// The property that a game's `out when` declares.
pub const IS_OUT: &str = "game/out";
/// Stands for every roll.
pub const ANY_ROLL: &str = "any roll";

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// What each fighter has. A piece of gear's are named like `weapon.damage`.
    pub properties: IndexMap<Name, Property>,
    /// What is the same for everyone, named by its path in a scenario.
    pub settings: IndexMap<Name, Property>,
    pub events: IndexMap<Name, Event>,
    /// What the game's Rust can do to a fighter, with each one's help. `free_attack` and `flee` have phrases of their
    /// own, and any other is written `verb(fighter, amount)`.
    pub verbs: IndexMap<Name, Name>,
    /// The rolls that a game's file makes, with their labels and whether they can succeed.
    pub(super) rolls: IndexMap<Name, (Name, bool)>,
    pub(super) functions: IndexMap<Name, Arc<Function>>,
    pub(super) steps: IndexMap<Name, Arc<Step>>,
    pub has_turns: bool,
    /// Whether changes wait for [`Machine::commit`](super::Machine::commit), unless they are made at once.
    pub defers: bool,
    pub advantage: Advantage,
    /// Properties that are added to every roll that a rule makes, such as a penalty for wounds.
    pub roll_modifiers: Vec<Name>,
}

/// What advantage does to a roll that a rule makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Advantage {
    #[default]
    RollsTwice,
    AddsADie,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub ty: Type,
    pub label: Name,
    pub help: Name,
    /// The words that it can be or hold, if they are fixed.
    pub options: Vec<Name>,
    /// The kind of library entry that it names.
    pub library: Option<Name>,
    /// Whether a rule may change it.
    pub can_change: bool,
    /// The setting that stands in for a value that is left empty.
    pub(super) empty_means: Option<Name>,
    pub(super) source: Source,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// By the fighter's record, or by the game's Rust.
    Given,
    /// With whether it rolls dice.
    Derived(Arc<Expr>, bool),
    /// The ruleset's formula of this key.
    Formula(Name),
    /// With its value as a fight begins, and whether logs show it.
    Counter(Arc<Expr>, bool),
    Condition,
    /// With its value as a fight begins. Harm takes it down, or with true, up.
    Track(Arc<Expr>, bool),
    /// Another property's name, because a later declaration has taken this one.
    Alias(Name),
}

#[derive(Clone, Debug)]
pub struct Event {
    pub help: Name,
    pub timings: Vec<Timing>,
    /// A roll's values start with every [`RollValue`].
    pub is_roll: bool,
    /// Whether its roll has a number to reach, and so can succeed.
    pub is_judged: bool,
    pub values: Vec<Value>,
    /// Whether changes made in it count at once, in a game that defers them.
    pub is_at_once: bool,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub name: Name,
    pub ty: Type,
    pub help: Name,
    pub can_change: bool,
}

/// The values of every roll, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RollValue {
    Natural,
    Total,
    Needed,
    Margin,
    Success,
    Shortfall,
    Made,
    Bonus,
    Advantage,
    Disadvantage,
}

impl RollValue {
    pub const COUNT: usize = 10;
    /// Those that a rule can read once the dice have fallen.
    pub(super) const READ: [(Self, &str, Type, &str); 7] = [
        (Self::Natural, "natural", Type::Number, "What the dice show."),
        (Self::Total, "total", Type::Number, "The dice with every modifier."),
        (Self::Needed, "needed", Type::Number, "What it had to reach."),
        (Self::Margin, "margin", Type::Number, "By how much it beat that, or below 0, missed it."),
        (Self::Success, "success", Type::Truth, "Whether it succeeded."),
        (Self::Shortfall, "shortfall", Type::Number, "By how much it failed: at least 1, or 0 for a success."),
        (Self::Made, "made", Type::Truth, "Whether it was rolled at all."),
    ];
}

impl Property {
    /// One that the game's Rust gives, through [`Givens`](super::Givens).
    pub fn new(ty: Type, label: &str, help: &str) -> Self {
        let (label, help) = (label.into(), help.into());
        Self {
            ty,
            label,
            help,
            options: Vec::new(),
            library: None,
            can_change: false,
            empty_means: None,
            source: Source::Given,
        }
    }

    /// A number of the sheet, which the ruleset's formula of this key works out from other properties.
    pub fn of_formula(key: &str, label: &str) -> Self {
        Self::new(Type::Number, label, "That number of its sheet, as it is now.")
            .changeable()
            .from(Source::Formula(key.into()))
    }

    pub fn changeable(self) -> Self {
        Self { can_change: true, ..self }
    }

    pub(super) fn is_gear(&self) -> bool {
        self.ty == Type::Word && self.library.is_some()
    }

    pub(super) fn from(self, source: Source) -> Self {
        Self { source, ..self }
    }

    pub(super) fn of_field(field: &Field) -> Option<Self> {
        let (ty, options, library) = match &field.kind {
            Kind::Int { .. } => (Type::Number, None, None),
            Kind::Bool => (Type::Truth, None, None),
            Kind::Dice => (Type::Dice, None, None),
            Kind::Choice { options } => (Type::Word, Some(options), None),
            Kind::Choices { options } => (Type::Set, Some(options), None),
            Kind::Ref { library } => (Type::Word, None, Some(library)),
            Kind::Refs { library } => (Type::Set, None, Some(library)),
            Kind::Tags => (Type::Set, None, None),
            _ => return None,
        };
        Some(Self {
            options: options.into_iter().flatten().map(|option| option.key.as_str().into()).collect(),
            library: library.map(|kind| kind.as_str().into()),
            empty_means: field.empty_means.as_deref().map(Into::into),
            can_change: !matches!(ty, Type::Set | Type::Dice),
            ..Self::new(ty, &field.label, &field.help)
        })
    }
}

impl Event {
    /// Something that happens, which a rule meets with `on`.
    pub fn new(help: &str) -> Self {
        let timings = vec![Timing::After];
        Self { help: help.into(), timings, is_roll: false, is_judged: false, values: Vec::new(), is_at_once: false }
    }

    pub fn roll(help: &str, is_judged: bool) -> Self {
        Self { is_roll: true, is_judged, ..Self::new(help).with_before() }
    }

    /// [`ACTION`], which a game must have for rules to declare actions.
    pub fn action() -> (Name, Self) {
        let event = Self::new("A fighter chooses what to do with its next action.")
            .value("actions_left", Type::Number, "Its actions that are not yet spent.")
            .value("", Type::Number, "");
        (ACTION.into(), Self { timings: Vec::new(), ..event })
    }

    pub fn with_before(self) -> Self {
        Self { timings: vec![Timing::Before, Timing::After], ..self }
    }

    pub fn at_once(self) -> Self {
        Self { is_at_once: true, ..self }
    }

    pub fn value(mut self, name: &str, ty: Type, help: &str) -> Self {
        self.values.push(Value { name: name.into(), ty, help: help.into(), can_change: false });
        self
    }

    /// A value that rules may change, and that the game then reads back.
    pub fn changeable(mut self, name: &str, ty: Type, help: &str) -> Self {
        self.values.push(Value { name: name.into(), ty, help: help.into(), can_change: true });
        self
    }

    /// Lets `cancel` stop it, by setting the value `cancelled`.
    pub fn cancellable(self) -> Self {
        self.changeable("cancelled", Type::Truth, "Whether a rule has cancelled it.")
    }

    /// Where a value stands in [`Machine::values`](super::Machine::values).
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.values.iter().position(|value| *value.name == *name).map(|place| self.first_place() + place)
    }

    pub(super) fn first_place(&self) -> usize {
        if self.is_roll { RollValue::COUNT } else { 0 }
    }

    pub(super) fn size(&self) -> usize {
        self.first_place() + self.values.len()
    }
}

impl Vocabulary {
    /// The system's own words, with every field of this ruleset.
    pub fn of(ruleset: &Ruleset) -> Self {
        ruleset.system().vocabulary().clone().with_fields(ruleset.spec())
    }

    /// A system's own vocabulary has the fields of its spec.
    pub fn with_fields(mut self, spec: &Spec) -> Self {
        self.add_fields(spec);
        self
    }

    /// A name that is already taken keeps its meaning, so that a later release cannot change a stored rule.
    pub(super) fn add_fields(&mut self, spec: &Spec) {
        let fighter = spec.kind(FIGHTERS).into_iter().flat_map(|kind| &kind.fields).chain(&spec.placement_fields);
        for field in fighter {
            add_field(&mut self.properties, "", field);
            if let Kind::Ref { library } = &field.kind {
                let prefix = format!("{}.", field.key);
                let members = spec.kind(library).into_iter().flat_map(|kind| &kind.fields);
                members.for_each(|member| add_field(&mut self.properties, &prefix, member));
            }
        }
        spec.ground_fields.iter().for_each(|field| add_field(&mut self.settings, "field.", field));
        for rule in &spec.rules {
            let name = format!("rules.{}", rule.key);
            rule.params.iter().for_each(|field| add_field(&mut self.settings, &format!("{name}."), field));
            self.settings.insert(name.into(), Property::new(Type::Truth, &rule.title, "Whether this rule is on."));
        }
    }

    /// Whether one of a fighter's lists holds a word. Its tags and abilities include those of its gear, but for a
    /// piece whose `…_in_use` does not hold.
    pub(super) fn has(&self, who: &Expr, list: &str, word: &str) -> Expr {
        let holds = |list: &str| who.clone().property(&format!("{list} has {word}"));
        let of_gear = self.gear().filter(|_| ["tags", ABILITIES].contains(&list));
        of_gear.fold(holds(list), |so_far, gear| {
            let (in_use, holds) = (format!("{gear}_in_use"), holds(&format!("{gear}.{list}")));
            let is_asked = self.properties.contains_key(&*in_use);
            so_far.with(
                Operator::Max,
                if is_asked { holds.with(Operator::Multiply, who.clone().property(&in_use)) } else { holds },
            )
        })
    }

    /// The names of the fighter's properties that hold a piece of gear.
    pub(super) fn gear(&self) -> impl Iterator<Item = &Name> {
        self.properties.iter().filter(|(name, it)| it.is_gear() && !name.contains('.')).map(|(name, _)| name)
    }

    pub(super) fn is_gear(&self, name: &str) -> bool {
        self.properties.get(name).is_some_and(Property::is_gear)
    }
}

fn add_field(known: &mut IndexMap<Name, Property>, prefix: &str, field: &Field) {
    if let Kind::Group { fields } = &field.kind {
        let prefix = if field.key == CUSTOM_STATS { prefix.to_owned() } else { format!("{prefix}{}.", field.key) };
        fields.iter().for_each(|member| add_field(known, &prefix, member));
    } else if let Some(property) = Property::of_field(field) {
        known.entry(format!("{prefix}{}", field.key).into()).or_insert(property);
    }
}
