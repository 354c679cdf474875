//! Tests of what words say.

use super::Topic::*;
use super::*;

#[track_caller]
fn check(topic: Topic, saying: &str, not_saying: &str) {
    for (texts, expected) in [(saying, true), (not_saying, false)] {
        for text in texts.split('|') {
            assert_eq!(says(text).has(topic), expected, "{topic:?} in {text:?}");
        }
    }
}

#[test]
fn signing_out_is_known_in_names_paths_and_identifiers() {
    check(
        SignOut,
        "Log out|LOGOUT|btn-logout|signOut|/users/sign_out|/d%C3%A9connexion|DECONNEXION|Sair|\
         Sair da conta|Salir (ana)|Wyloguj się|ÇIKIŞ YAP|Выйти|ﾛｸﾞｱｳﾄする|退出登录|로그아웃하기|\
         تسجيل الخروج|लॉग आउट करें|Ab\u{ad}melden",
        "|blog outline|catalog outlet|Exit|Close|Quit|Log output|Sair da tela cheia|退出全屏",
    );
}

#[test]
fn deleting_an_account_is_known_in_either_word_order() {
    check(
        DeleteAccount,
        "Delete my account|/account/delete/|closeAccount|Konto endgültig löschen|Usuń konto|\
         Supprimer mon compte|Hesabımı sil|アカウントを削除|注销账号|계정 삭제|حذف الحساب|खाता हटाएं",
        "Delete|Account|Delete profile picture|Remove item from account|Close account menu",
    );
}

#[test]
fn passwords_are_told_apart() {
    check(
        ChangePassword,
        "/admin/password_change/|Set a new password|Changer le mot de passe|Zmień hasło|修改密码",
        "Password|Forgot password?|Change name|Asset password",
    );
    check(
        CurrentPassword,
        "id_old_password|current-password|Contraseña actual|現在のパスワード",
        "New password|Gold password",
    );
}

#[test]
fn the_other_topics_match_whole_words() {
    check(SignIn, "Sign in|/login|Giriş yap|ログイン", "design in|blog index|退出登录");
    check(Delete, "Remove|Löschen|Ban user", "Banner|Undeleted");
    check(Rights, "is_superuser|Groups|権限", "Interactive|スクロール");
    check(UserName, "E-Mail|userName|Имя пользователя", "Password");
    check(Proceed, "OK|Weiter|下一步", "Book|Address");
    check(Retreat, "Cancel|Zurück|SCHLIESSEN", "Feedback|Cerrar sesión");
}

#[test]
fn topics_combine() {
    let both = says("Save") | says("Cancel");
    assert!(both.has(Proceed) && both.has(Retreat) && !both.has(Delete));
}

#[test]
fn no_phrase_is_empty() {
    let mut phrases = PHRASES.iter().chain(EXCEPTIONS).flat_map(|(_, all)| all.split(','));
    assert!(phrases.all(|phrase| fold(phrase) != " "));
}
