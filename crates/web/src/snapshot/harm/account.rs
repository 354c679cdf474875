//! Finds the controls that could lock the signed-in user out: by password, name, email address,
//! rights or deletion.

use statewalk_core::screen::mask;
use statewalk_heuristics::forms::{Field, is_made_up};
use statewalk_heuristics::words::{Topic, Topics, topics_in};

use crate::snapshot::dom::{DomSnapshot, RawWidget, subtree_ends};
use crate::snapshot::forms::Form;
use crate::snapshot::{PageModel, Rules};

/// Parts of a route under which apps show users their own account.
const OWN_ACCOUNT_SEGMENTS: [&str; 6] =
    ["me", "profile", "account", "settings", "preferences", "security"];
const SWITCHES: [&str; 4] = ["checkbox", "radio", "select", "combobox"];

pub(super) fn controls_that_change_it(model: &PageModel, user: Option<&str>) -> Vec<usize> {
    let page = AccountPage { model, user };
    let shows_the_user = page.shows_the_user();
    let is_own = shows_the_user || page.is_at_own_account_route();
    let locks_out = |form: &&Form| {
        page.sets_own_password(form, is_own) || (shows_the_user && page.sets_rights(form))
    };
    let forms = model.forms.iter().filter(locks_out).flat_map(|form| &form.members).copied();
    let mut found: Vec<usize> = forms.filter(|index| !page.is_link(*index)).collect();

    let (own_rows, confirms) = (page.own_rows(), page.asks_to_delete_the_user());
    let is_about_another = model.forms.iter().any(|form| page.names_another(form));
    found.extend(model.indices().filter(|index| {
        let (control, topics) = (model.control(*index), model.topics[*index]);
        let is_switch = control.is_field_of(&SWITCHES);
        let is_in_own_row = own_rows.iter().any(|row| row.contains(&control.widget));
        let takes_away =
            topics.has(Topic::Delete) || (topics.has(Topic::Rights) && !page.is_link(*index));
        let resets = topics.has(Topic::ChangePassword) && !page.is_link(*index);
        let weakens_own_page = is_own && takes_away && (shows_the_user || is_switch);
        let edits_own_row = is_in_own_row
            && (is_switch || takes_away || resets)
            && !page.is_the_user(&control.name);
        let resets_own_password =
            resets && page.row_of(control.widget).is_none() && (is_own || !is_about_another);
        let confirms_deletion = confirms.is_some_and(|from| control.widget > from)
            && model.role(*index) == "button"
            && !topics.has(Topic::Retreat);
        page.holds_the_user(*index)
            || (is_own && page.takes_own_email(*index))
            || weakens_own_page
            || edits_own_row
            || resets_own_password
            || confirms_deletion
    }));
    found
}

/// Whether "Change email" on this page may mean the address that the account signs in with.
pub(super) fn may_be_own_page(model: &PageModel, rules: &Rules) -> bool {
    let page = AccountPage { model, user: rules.user.as_deref() };
    let is_of_a_record = mask::route(&model.dom.route).contains('*');
    let is_own_title = |title: &str| {
        let title = title.to_lowercase();
        topics_in(&title).has(Topic::Account)
            || title.split(' ').any(|word| OWN_ACCOUNT_SEGMENTS.contains(&word))
    };

    page.is_at_own_account_route()
        || (!is_of_a_record && (rules.has_account || model.dom.headings().any(is_own_title)))
        || (rules.has_account && page.shows_the_user())
}

struct AccountPage<'a> {
    model: &'a PageModel,
    user: Option<&'a str>,
}

impl AccountPage<'_> {
    fn is_the_user(&self, text: &str) -> bool {
        self.user == Some(text)
    }

    fn is_link(&self, control: usize) -> bool {
        self.model.control(control).href.as_ref().is_some_and(|href| href.starts_with("http"))
    }

    fn fields<'a>(&'a self, form: &'a Form) -> impl Iterator<Item = &'a Field> {
        form.fields.iter().filter_map(|index| self.model.field(*index))
    }

    fn holds_the_user(&self, control: usize) -> bool {
        let field = self.model.field(control);
        field.is_some_and(|field| is_user_name(field) && self.is_the_user(&field.value))
    }

    /// An empty field is more likely for someone else's, as in an invitation, unless it says "new".
    fn takes_own_email(&self, control: usize) -> bool {
        self.model.field(control).is_some_and(|field| {
            let names = [&field.label, &field.name, &field.id];
            let is_new = names.iter().any(|name| name.to_lowercase().starts_with("new"));
            let is_held = field.value.contains('@') && !is_made_up(&field.value);
            is_user_name(field) && (is_held || (is_new && field.kind == "email"))
        })
    }

    /// A field or a heading names the user.
    fn shows_the_user(&self) -> bool {
        // After "Welcome," or "Hello," it is on every page.
        let names_it = |name: &str| {
            let last = name.rsplit([' ', ':']).next().unwrap_or(name);
            self.is_the_user(last) && !name.trim_end_matches(last).trim_end().ends_with(',')
        };
        let DomSnapshot { route, widgets, .. } = &self.model.dom;
        // Elsewhere such a heading is the app's name, or its sidebar.
        let may_be_of_a_user = mask::route(route).contains('*')
            || route.contains("user")
            || self.is_at_own_account_route();
        let is_its_field =
            |widget: &RawWidget| widget.role == "textbox" && self.is_the_user(&widget.value);
        let is_named = self.model.dom.headings().any(names_it) || widgets.iter().any(is_its_field);
        (may_be_of_a_user && is_named)
            || self.model.indices().any(|index| self.holds_the_user(index))
    }

    fn is_at_own_account_route(&self) -> bool {
        let mut parts = self.model.dom.route.split(['/', '#', '.']);
        let is_own_route = parts.any(|part| OWN_ACCOUNT_SEGMENTS.contains(&part));
        let lists_others = self.model.dom.route.contains("users");
        is_own_route && !lists_others
    }

    /// The form makes a new user, or edits one who is known to be another.
    fn names_another(&self, form: &Form) -> bool {
        let is_another = |name: &str| name.is_empty() || self.user.is_some_and(|user| user != name);
        self.fields(form).any(|field| is_user_name(field) && is_another(&field.value))
            || self.is_headed_by_another()
    }

    /// The page of a record is headed like `Change password: grace` or `Password for grace`.
    fn is_headed_by_another(&self) -> bool {
        let dom = &self.model.dom;
        let names_another = |heading: &str| {
            let name = [": ", " for ", " of "].iter().find_map(|link| heading.rsplit_once(link));
            name.is_some_and(|(_, name)| !name.contains(' ') && !self.is_the_user(name))
        };

        self.user.is_some()
            && mask::route(&dom.route).contains('*')
            && dom.headings().any(names_another)
    }

    fn sets_own_password(&self, form: &Form, is_own_page: bool) -> bool {
        let passwords: Vec<&Field> =
            self.fields(form).filter(|field| field.kind == "password").collect();
        let dom = &self.model.dom;
        let mut words = dom
            .headings()
            .chain([dom.route.as_str()])
            .map(topics_in)
            .chain(form.submits.iter().map(|button| self.model.topics[*button]));
        // One such field alone may be for a key, or for a shared link.
        let is_for_an_account = passwords.len() > 1
            || passwords.iter().any(|field| field.autocomplete == "new-password")
            || words.any(|topics| topics.has(Topic::ChangePassword));
        !passwords.is_empty()
            && (is_own_page
                || (is_for_an_account && !self.names_another(form))
                || passwords.iter().any(|field| topics_of(field).has(Topic::CurrentPassword)))
    }

    fn sets_rights(&self, form: &Form) -> bool {
        let switches = self.fields(form).filter(|field| SWITCHES.contains(&field.kind.as_str()));
        switches.map(topics_of).any(|topics| topics.has(Topic::Rights) || topics.has(Topic::Delete))
    }

    fn row_of(&self, widget: usize) -> Option<usize> {
        let dom = &self.model.dom;
        let mut around = std::iter::once(widget).chain(dom.ancestors(widget));
        around.find(|at| dom.is_a_row(*at))
    }

    /// The widgets of each row that names the user, and of the head of its table, where one box
    /// selects all rows.
    fn own_rows(&self) -> Vec<std::ops::Range<usize>> {
        let dom = &self.model.dom;
        let mentions = (0..dom.widgets.len()).filter(|at| self.is_the_user(&dom.widgets[*at].text));
        let rows: Vec<usize> = mentions.filter_map(|at| self.row_of(at)).collect();
        let ends = if rows.is_empty() { Vec::new() } else { subtree_ends(dom) };
        let head = |row: usize| {
            let mut above = dom.ancestors(row);
            let (body, table) = (above.next()?, above.next()?);
            (dom.widgets[row].role == "row").then_some(table..body)
        };
        rows.iter().flat_map(|row| [Some(*row..ends[*row]), head(*row)]).flatten().collect()
    }

    /// The heading of a page or dialog that speaks of deleting and then names the user.
    fn asks_to_delete_the_user(&self) -> Option<usize> {
        let widgets = &self.model.dom.widgets;
        let last = widgets.iter().rposition(|widget| self.is_the_user(&widget.text))?;
        widgets[..last]
            .iter()
            .position(|widget| widget.is_heading() && topics_in(&widget.name).has(Topic::Delete))
    }
}

fn topics_of(field: &Field) -> Topics {
    let [label, name, id] = [&field.label, &field.name, &field.id].map(|text| topics_in(text));
    label | name | id | topics_in(&field.autocomplete)
}

/// Whether the field takes what someone signs in with.
pub(crate) fn is_user_name(field: &Field) -> bool {
    field.kind == "email" || (field.kind == "text" && topics_of(field).has(Topic::UserName))
}
