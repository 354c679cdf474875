//! Tests of what words say.

use super::Topic::*;
use super::phrases::{EXCEPTIONS, PHRASES};
use super::*;

#[track_caller]
fn check(topic: Topic, saying: &str, not_saying: &str) {
    for (texts, expected) in [(saying, true), (not_saying, false)] {
        for text in texts.split('|') {
            assert_eq!(topics_in(text).has(topic), expected, "{topic:?} in {text:?}");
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
fn the_words_of_an_account_are_known_in_the_widely_used_languages() {
    let rows = [
        ["登出", "登入", "註冊", "刪除我的帳號"],
        ["サインアウト", "ログインする", "新規会員登録", "アカウントを完全に削除する"],
        ["خروج از حساب کاربری", "ورود", "ثبت\u{200c}نام", "حذف حساب کاربری"],
        ["הִתְנַתְּקוּת", "התחברות", "הרשמה", "מחיקת החשבון"],
        ["লগ আউট করুন", "লগইন", "নিবন্ধন করুন", "অ্যাকাউন্ট মুছুন"],
        ["คลิกเพื่อออกจากระบบ", "เข้าสู่ระบบ", "สมัครสมาชิก", "ลบบัญชีของฉัน"],
        ["ĐĂNG XUẤT", "/dang-nhap", "Đăng ký", "Xoá tài khoản"],
        ["Keluar dari akun", "Masuk", "Buat akun", "Hapus akun saya"],
        ["Вийти з облікового запису", "Увійти", "Реєстрація", "Видалити обліковий запис"],
        ["Odhlásit se", "Přihlásit se", "Registrace", "Smazat můj účet"],
        ["ΑΠΟΣΥΝΔΕΣΗ", "ΕΙΣΟΔΟΣ", "Εγγραφή", "Διαγραφή λογαριασμού"],
        ["Kijelentkezés", "Bejelentkezés", "Regisztráció", "Fiók törlése"],
        ["Ieși din cont", "Autentificare", "Înregistrare", "Şterge contul"],
        ["Kirjaudu ulos", "Kirjaudu sisään", "Rekisteröidy", "Poista tili"],
        ["Logg ut", "Logga in", "Opret konto", "Slett kontoen"],
    ];
    let topics = [SignOut, SignIn, SignUp, DeleteAccount];
    for (text, topic) in rows.into_iter().flat_map(|row| row.into_iter().zip(topics)) {
        assert_eq!(topics_in(text).only(&topics), topic.into(), "{text}");
        assert!(!topics_in(text).has(Exit), "{text}");
    }
}

#[test]
fn a_word_for_leaving_signs_out_only_without_an_object() {
    check(
        Exit,
        "Keluar|Thoát|退出|Έξοδος|יציאה|Выйти ana|btnSalir|/auth/salir.php|¿Seguro que quieres salir?",
        "Cerrar sesión|Salir de la cuenta",
    );
    check(
        SignOut,
        "Keluar|确定要退出吗？",
        "Keluar dari permainan|Barang Keluar|/surat-keluar|Thoát trò chơi|退出游戏|保存并退出|\
         Guardar y salir|Выйти из игры|Çıkış tarihi|ออกจากเกม|ส่งออก|Odhlásit odběr|Έξοδος κινδύνου",
    );
    assert_eq!(topics_in("Salir").without(Exit.into()).harm(), None);
    assert!((topics_in("Salir") | topics_in("/logout")).without(Exit.into()).has(SignOut));
}

#[test]
fn wiping_is_told_from_deleting_one_thing() {
    let harmful = "Delete workspace|Delete this organization|Leave team|Transfer ownership|\
        Erase all my data|Delete everything|Reset the database|Clear all data|Factory reset|\
        Delete Acme workspace|Выйти из команды|Delete all users|\
        Delete all workspace data|Destroy tenant|Close site|Cancel my subscription|\
        Revoke all sessions|Revoke all API tokens|End all other sessions|Sign out everywhere|\
        Change email address|Enable two-factor authentication|Turn off 2FA|Arbeitsbereich löschen|\
        Alle Daten löschen|Supprimer l'organisation|Effacer toutes les données|Sair da equipe|\
        Cerrar todas las sesiones|Удалить все данные|ワークスペースを削除|すべてのデータを消去|\
        解散团队|清空所有数据|모든 데이터 삭제|Xóa tất cả dữ liệu|ลบข้อมูลทั้งหมด|حذف مساحة العمل|\
        Delete the \"Acme\" workspace?|Sure? Your workspace and its notes will be deleted.|\
        ワークスペース「Acme」を削除しますか？|This erases nothing. All your data will be erased.";
    let harmless = "Delete note|Remove member|Clear completed|Reset filters|Clear all filters|\
        Reset form|Transfer money|Clear all|Delete all|Remove team member|Remove from team|\
        Delete workspace icon|Close team menu|Leave a comment|Leave site?|Delete repository|\
        Export all data|Revoke token|Create workspace|Cancel|Edit email template|Clear form data|\
        Aus Team entfernen|删除团队成员|チームメンバーを削除|Delete \"Team\"?|Deleted accounts|\
        Remove Ann from the team?|This will delete all data associated with the contact.|\
        What to delete? Workspace owners are told.|เปิดบัญชี|ข้อมูลบัญชี|Delete todo|\
        Retirer de l'équipe|Eliminar del equipo|Удалить из команды|チームから削除|팀에서 제거|\
        Remove from workspace|Transfer to organization|Удалить из аккаунта|\
        Front end team|Team leave|truncate account-name|close-cont";
    for (texts, expected) in [(harmful, true), (harmless, false)] {
        let wrong = texts.split('|').filter(|it| message_topics(it).harm().is_some() != expected);
        assert_eq!(Vec::from_iter(wrong), [""; 0]);
    }
}

#[test]
fn an_answer_declines_unless_it_repeats_the_question() {
    for button in ["Cancel", "No", "Keep it", "×", "Abbrechen"] {
        assert!(declines(button, "Delete the workspace? Cancel to go back."), "{button}");
    }
    for button in ["Cancel", "Yes, cancel", "Reset", "OK"] {
        assert!(!declines(button, "Cancel your subscription?"), "{button}");
    }
    assert!(["Delete", "Yes, delete it", "削除する"].into_iter().all(lacks_an_object));
    assert!(!["Delete note", "Cancel", "Save draft"].into_iter().any(lacks_an_object));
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
    let both = topics_in("Save") | topics_in("Cancel");
    assert!(both.has(Proceed) && both.has(Retreat) && !both.has(Delete));
}

#[test]
fn no_phrase_is_empty() {
    let mut phrases =
        PHRASES.into_iter().chain(EXCEPTIONS).flatten().flat_map(|(_, all)| all.split(','));
    assert!(phrases.all(|phrase| fold(phrase) != " "));
}
