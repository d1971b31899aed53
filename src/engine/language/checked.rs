//! Rules as they stand once every name is known and every type fits.

use std::sync::Arc;

use indexmap::IndexMap;

use super::vocabulary::{Property, RollValue};

pub type Name = Arc<str>;

/// In a fight every value is one whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    /// Yes or no.
    Truth,
    Fighter,
    /// A choice, a piece of gear or a short text.
    Word,
    /// A number or dice, which are rolled wherever it is read.
    Dice,
    /// Words, which `has` asks about.
    Set,
    /// Of something that was already reported, and so fits anywhere.
    Faulty,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i32),
    Word(Name),
    Me,
    Nobody,
    /// The fighter whose event it is, and its opponent.
    Actor,
    Opponent,
    Round,
    Local(usize),
    /// By its place among the event's values.
    EventValue(usize),
    /// Of the latest roll of this name.
    OfRoll(Name, RollValue),
    Property(Box<Expr>, Name),
    /// The same for everyone: a parameter, or the ground.
    Setting(Name),
    Binary(Operator, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Dice(Box<DiceExpr>),
    Faces(FaceQuery, Box<[Expr; 2]>),
    Function(Name, Vec<Expr>),
    Gather(Gathering, Box<Group>, Box<Expr>),
    IsStanding(Box<Expr>),
    /// From zero.
    Distance(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
}

#[derive(Clone, Debug)]
pub struct DiceExpr {
    pub count: Expr,
    pub sides: Expr,
    pub explodes: bool,
    /// So many of the highest dice, or of the lowest if below 0.
    pub keep: Option<Expr>,
    /// Faces up to this are rolled again, once.
    pub reroll: Option<Expr>,
    /// The result is the number of dice that reach this.
    pub counting: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaceQuery {
    Showing,
    Highest,
    Lowest,
    Matching,
    Nth,
    /// `Showing`, of one face.
    Face,
}

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Type>,
    pub ty: Type,
    pub rolls_dice: bool,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gathering {
    Sum,
    Highest,
    Lowest,
    Random,
}

/// Some of those who stand.
#[derive(Clone, Debug)]
pub struct Group {
    pub whose: Whose,
    /// The local that holds each in turn.
    pub member: usize,
    pub filter: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Own,
    Allies,
    Foes,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Let(usize, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Repeat(Expr, Vec<Statement>),
    Each(Group, Vec<Statement>),
    Stop,
    Change(Box<Change>),
    Roll(Box<Roll>),
    /// Adds to the event's roll, under a name if it has its own.
    Add(Expr, Option<Name>),
    /// Advantage if true, else disadvantage.
    Favour(bool),
    RollAgain(super::Keep),
    Force(bool),
    /// With the place of the event's value `cancelled`.
    Cancel(usize),
    /// A step of the game, or one that a rule declares, by a fighter against another.
    Step {
        name: Name,
        who: Expr,
        foe: Expr,
        arguments: Vec<Expr>,
    },
    /// Something that the game's Rust does.
    Verb {
        verb: usize,
        who: Expr,
        amount: Expr,
        at_once: bool,
    },
    Count(Name, Expr, Expr),
    Say(Vec<Piece>, crate::engine::log::Tone),
}

#[derive(Clone, Debug)]
pub struct Change {
    pub place: Place,
    pub how: How,
    pub value: Expr,
    /// How far a gain or a loss may go.
    pub bound: Option<Expr>,
    pub lasts: Option<(Clock, Expr)>,
    pub at_once: bool,
    pub is_quiet: bool,
    /// The setting that must be on for this line to be played.
    pub switch: Option<Name>,
    /// Tells this line from every other.
    pub site: Name,
}

#[derive(Clone, Debug)]
pub enum Place {
    Local(usize),
    /// With its name, for the log.
    EventValue(usize, Name, Type),
    Property(Expr, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum How {
    Gains,
    Loses,
    Becomes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clock {
    Rounds,
    Turns,
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub name: Name,
    pub roller: Expr,
    /// The first of the locals that hold its [`RollValue`]s.
    pub values: usize,
    pub dice: Expr,
    pub dice_name: Name,
    pub is_counted: bool,
    pub modifiers: Vec<(Name, Expr)>,
    /// What it must reach, or with true, stay at or under.
    pub needed: Option<(Expr, bool)>,
    pub always: Expr,
    pub never: Expr,
    /// Whether its own sum says what advantage does.
    pub minds_the_edge: bool,
    /// Whether what it must reach is something of the foe's, so that its line names the foe.
    pub is_aimed: bool,
    /// Its working waits for the next `say`.
    pub is_quiet: bool,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(Name),
    Value(Expr, Type),
    Working,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timing {
    Before,
    After,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    pub timing: Timing,
    pub event: Name,
    pub whose: Whose,
    /// Whether its bearer must be the event's opponent.
    pub is_on_me: bool,
    /// Whoever has this condition bears it, instead of whoever has the rule.
    pub condition: Option<Name>,
    /// What the log calls it, if not by its rule's name.
    pub label: Option<Name>,
    /// For an action, how many of the fighter's actions it takes.
    pub cost: Option<Expr>,
    /// Whether the game's optional rule that holds it is on.
    pub is_on: Expr,
    pub test: Expr,
    pub test_text: Name,
    pub limit: Option<(Expr, Period)>,
    /// False if only the first of several bearers acts.
    pub stacks: bool,
    pub body: Vec<Statement>,
    pub site: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Turn,
    Round,
    Fight,
}

/// What `to` or a game's `action` declares. Its arguments are its event's values.
#[derive(Debug)]
pub struct Step {
    /// None if a roll has its name.
    pub event: Option<Name>,
    pub is_action: bool,
    pub parameters: Vec<Type>,
    pub body: Vec<Statement>,
}

/// One checked source.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub priority: i32,
    pub triggers: Vec<Trigger>,
    pub steps: IndexMap<Name, Arc<Step>>,
    pub functions: IndexMap<Name, Arc<Function>>,
    /// Its own counters and conditions, and those of the abilities that it uses.
    pub properties: IndexMap<Name, Property>,
    /// Every change of a fighter's that it holds.
    pub changes: Vec<Change>,
    /// The names of the rolls that it makes, with their labels and whether they can succeed.
    pub rolls: IndexMap<Name, (Name, bool)>,
    /// What it counts, with their labels.
    pub measures: IndexMap<Name, Name>,
    /// The verbs of the game's Rust that it calls, once for each line that does.
    pub verbs: Vec<usize>,
    /// The defaults of its parameters and of those of the abilities that it uses, by their full names.
    pub parameters: IndexMap<Name, serde_json::Value>,
    pub looks_at_faces: bool,
    /// The library entries that it names, as kind and key.
    pub entries: Vec<(String, String)>,
}

impl Type {
    pub fn described(self) -> &'static str {
        match self {
            Self::Number | Self::Faulty => "a number",
            Self::Truth => "yes or no",
            Self::Fighter => "a fighter",
            Self::Word => "a word",
            Self::Dice => "dice",
            Self::Set => "a list of words",
        }
    }
}

impl Operator {
    /// Of a formula's `+ - * /`, with `<` for min and `>` for max.
    pub fn of_sign(sign: char) -> Self {
        match sign {
            '+' => Self::Add,
            '-' => Self::Subtract,
            '*' => Self::Multiply,
            '/' => Self::Divide,
            '<' => Self::Min,
            _ => Self::Max,
        }
    }

    /// Sums stop at the largest number instead of overflowing, and a division by zero gives 0.
    #[inline(always)]
    pub fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Self::Add => left.saturating_add(right),
            Self::Subtract => left.saturating_sub(right),
            Self::Multiply => left.saturating_mul(right),
            Self::Divide => {
                left.checked_div(right).map_or(0, |cut| cut - i32::from(left % right != 0 && (left < 0) != (right < 0)))
            }
            Self::Remainder => left.checked_rem_euclid(right).unwrap_or(0),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Less => i32::from(left < right),
            Self::AtMost => i32::from(left <= right),
            Self::Equal => i32::from(left == right),
            Self::Unequal => i32::from(left != right),
        }
    }
}

impl Expr {
    pub const YES: Self = Self::Number(1);
    pub const NO: Self = Self::Number(0);

    pub fn with(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub fn choose(self, yes: Self, no: Self) -> Self {
        Self::If(Box::new([self, yes, no]))
    }

    pub fn negated(self) -> Self {
        self.with(Operator::Equal, Self::NO)
    }

    pub fn property(self, name: &str) -> Self {
        Self::Property(Box::new(self), name.into())
    }

    pub fn dice(count: Self, sides: Self) -> DiceExpr {
        DiceExpr { count, sides, explodes: false, keep: None, reroll: None, counting: None }
    }
}
