//! Finds the fields that are filled in together, with or without a `form` element.

use std::collections::{BTreeMap, BTreeSet};

use statewalk_heuristics::words::{Topic, Topics, topics_in};

use super::dom::{Affordance, Control, DomSnapshot, subtree_ends};

const MAX_FIELDS: usize = 60;
const MAX_SUBMITS: usize = 3;
/// Of a form that is not marked as one.
const MAX_BUTTONS: usize = 6;
/// How many ancestors of a field are searched for other fields, and for the button of a lone one.
const REACH_OF_A_GROUP: usize = 6;
const REACH_OF_A_LONE_FIELD: usize = 3;

/// Indices of controls.
#[derive(Default)]
pub(crate) struct Form {
    /// Never empty.
    pub fields: Vec<usize>,
    /// The buttons that send it, the likeliest first. A disabled one is not among them.
    pub submits: Vec<usize>,
    pub members: Vec<usize>,
    /// Its markup or its button says that it is a form. Otherwise it may be a toolbar.
    pub is_evident: bool,
}

pub(super) fn find_forms(dom: &DomSnapshot, topics: &[Topics]) -> Vec<Form> {
    let mut declared = BTreeMap::<usize, Vec<usize>>::new();
    for (index, control) in dom.controls.iter().enumerate() {
        if let Some(form) = control.form {
            declared.entry(form).or_default().push(index);
        }
    }
    let groups = declared.into_values().chain(undeclared(dom));
    let mut first_fields = BTreeSet::new();
    let forms = groups.filter_map(|members| form_of(dom, topics, members));
    forms.filter(|form| first_fields.insert(form.fields[0])).collect()
}

/// The controls of each smallest part of the page that holds fields and a button.
fn undeclared(dom: &DomSnapshot) -> Vec<Vec<usize>> {
    let is_free = |control: &Control| control.form.is_none() && control.is_certain();
    let is_entry = |control: &&Control| {
        is_free(control)
            && control.field.is_some()
            && !control.is_field_of(&["checkbox", "radio", "editor"])
    };
    let entries: Vec<usize> =
        dom.controls.iter().filter(is_entry).map(|control| control.widget).collect();
    if entries.is_empty() {
        return Vec::new();
    }
    // By role as well, since a button is often disabled until its fields are filled.
    let by_role = (0..dom.widgets.len()).filter(|at| dom.widgets[*at].role == "button");
    let pressable = dom.controls.iter().filter(|control| is_button(dom, control));
    let buttons: BTreeSet<usize> = by_role.chain(pressable.map(|each| each.widget)).collect();
    let buttons = Vec::from_iter(buttons);

    let ends = subtree_ends(dom);
    let within = |sorted: &[usize], part: usize| {
        sorted.partition_point(|at| *at < ends[part]) - sorted.partition_point(|at| *at < part)
    };
    let parts = entries.iter().filter_map(|entry| {
        let above = dom.ancestors(*entry);
        let is_group = |part: &usize| within(&entries, *part) > 1 && within(&buttons, *part) > 0;
        let is_pair = |part: &usize| (1..=MAX_SUBMITS).contains(&within(&buttons, *part));
        (above.clone().take(REACH_OF_A_GROUP).find(is_group))
            .or_else(|| above.take(REACH_OF_A_LONE_FIELD).find(is_pair))
    });
    let members = |part: usize| {
        let inside = |index: &usize| {
            let control = &dom.controls[*index];
            // The boxes and buttons of a list's rows belong to those rows.
            let mut between = dom.ancestors(control.widget).take_while(|at| *at > part);
            is_free(control)
                && (part..ends[part]).contains(&control.widget)
                && (is_entry(&control) || !between.any(|at| dom.widgets[at].role == "listitem"))
        };
        (0..dom.controls.len()).filter(inside).collect()
    };
    // Inner parts first.
    parts.collect::<BTreeSet<_>>().into_iter().rev().map(members).collect()
}

fn is_button(dom: &DomSnapshot, control: &Control) -> bool {
    control.field.is_none()
        && control.uses.contains(&Affordance::Click)
        && matches!(dom.role(control), "" | "button")
}

fn form_of(dom: &DomSnapshot, topics: &[Topics], members: Vec<usize>) -> Option<Form> {
    let control = |index: &usize| &dom.controls[*index];
    let (mut fields, others): (Vec<usize>, Vec<usize>) =
        members.iter().partition(|index| control(index).field.is_some());
    fields.first()?;
    fields.truncate(MAX_FIELDS);

    // In "Remove done", the first word is the verb.
    let deletes = |index: &usize| {
        let verb = control(index).name.split_whitespace().next().unwrap_or_default();
        control(index).submits_to.is_none() && topics_in(verb).has(Topic::Delete)
    };
    let proceeds =
        |index: &usize| topics[*index].has_any(&[Topic::Proceed, Topic::SignIn]) && !deletes(index);
    let goes_back = |index: &usize| topics[*index].has_any(&[Topic::Retreat, Topic::Delete]);
    let forward = others.into_iter().filter(|index| proceeds(index) || !goes_back(index));
    let buttons: Vec<usize> = forward.filter(|index| is_button(dom, control(index))).collect();
    let those = |test: &dyn Fn(&usize) -> bool| -> Vec<usize> {
        buttons.iter().copied().filter(test).collect()
    };
    let by_rank = [
        those(&|index| control(index).submits_to.is_some() && proceeds(index)),
        those(&|index| control(index).submits_to.is_some()),
        // Last first: the buttons among the fields tend to add a row or look something up.
        those(&proceeds).into_iter().rev().collect(),
        those(&|index| buttons.len() <= MAX_SUBMITS && buttons.last() == Some(index)),
    ];
    let mut submits = by_rank.into_iter().find(|rank| !rank.is_empty()).unwrap_or_default();
    // Such as "Publish" beside "Save draft". They come last, since keys count among the buttons.
    let commits = |it: &usize| control(it).submits_to.is_some() && topics[*it].has(Topic::Commit);
    submits.extend(those(&|index| commits(index) && !submits.contains(index)));
    submits.truncate(MAX_SUBMITS);
    let is_evident = control(&fields[0]).form.is_some()
        || buttons.len() == 1
        || (buttons.is_empty() && fields.iter().all(|field| !control(field).name.is_empty()))
        || (buttons.len() <= MAX_BUTTONS && submits.iter().any(proceeds));
    Some(Form { fields, submits, members, is_evident })
}
