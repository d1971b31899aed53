//! Taking one change back out of an item that may have changed again since.

use serde_json::Value;

/// An item as it would be without one change.
#[derive(Debug, PartialEq, Eq)]
pub struct Undone {
    pub value: Value,
    /// Whether a later edit set one of the same values, and would be lost.
    pub overwrites: bool,
}

/// Takes the change from `before` to `after` back out of `current`, and keeps later edits of other members.
pub fn undo(before: &Value, after: &Value, current: &Value) -> Undone {
    match (before, after, current) {
        (Value::Object(old), Value::Object(new), Value::Object(members)) => {
            let (mut members, mut overwrites) = (members.clone(), false);
            for key in old.keys().chain(new.keys()).filter(|&key| old.get(key) != new.get(key)) {
                let undone = undo(&before[key], &after[key], &current[key]);
                overwrites |= undone.overwrites;
                if old.contains_key(key) {
                    members.insert(key.clone(), undone.value);
                } else {
                    members.shift_remove(key);
                }
            }
            Undone { value: Value::Object(members), overwrites }
        }
        // The item has been deleted since, and an edit holds too little of it to bring it back.
        (Value::Object(_), Value::Object(_), _) => Undone { value: current.clone(), overwrites: false },
        _ => Undone { value: before.clone(), overwrites: current != after && current != before },
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn undoing_an_edit_keeps_later_edits_of_other_members() {
        let undone = undo(&json!({"damage": 4}), &json!({"damage": 5}), &json!({"damage": 5, "reach": 2}));
        assert_eq!(undone, Undone { value: json!({"damage": 4, "reach": 2}), overwrites: false });
    }

    #[test]
    fn undoing_says_when_it_would_overwrite_a_later_edit() {
        assert!(undo(&json!({"damage": 4}), &json!({"damage": 5}), &json!({"damage": 6})).overwrites);
        assert!(undo(&Value::Null, &json!({"damage": 5}), &json!({"damage": 6})).overwrites);
        assert!(undo(&json!({"damage": 4}), &Value::Null, &json!({"damage": 6})).overwrites);
    }

    #[test]
    fn undoing_an_edit_does_not_bring_back_a_deleted_item() {
        assert_eq!(undo(&json!({"damage": 4}), &json!({"damage": 5}), &Value::Null).value, Value::Null);
    }
}
