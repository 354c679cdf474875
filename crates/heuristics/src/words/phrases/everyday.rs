//! The phrases of everyday controls.

use super::Tag::{self, Account, Change, Current, Password, Whole};
use super::Topic::{
    ChangePassword, Consent, CurrentPassword, Delete, No, Proceed, Retreat, Rights, UserName, Yes,
};

pub(super) const PHRASES: &[(Tag, &str)] = &[
    (
        Whole(ChangePassword),
        "changepassword, resetpassword, setpassword, updatepassword, passwordchange,
        passwordreset, passwortänderung",
    ),
    (
        Whole(Delete),
        "delete, remove, deactivate, disable, ban, suspend, destroy, erase, purge, revoke,
        terminate, löschen, loeschen, entfernen, deaktivieren, sperren, supprimer, suppression,
        désactiver, retirer, bannir, eliminar, borrar, desactivar, quitar, excluir, apagar, remover,
        desativar, deletar, elimina, eliminare, cancella, rimuovi, disattiva, verwijder,
        verwijderen, deactiveren, uitschakelen, usuń, usuwanie, dezaktywuj, zablokuj, ta bort,
        radera, inaktivera, slet, slett, fjern, deaktiver, sil, kaldır, devre dışı bırak, удалить,
        удаление, деактивировать, отключить, заблокировать, видалити, видалення, деактивувати,
        вимкнути, 削除, 無効化, 删除, 刪除, 移除, 停用, 禁用, 삭제, 제거, 비활성화, حذف, إزالة,
        تعطيل, हटाएं, हटाएँ, हटाये, मिटाएं, मिटाएँ, डिलीट, निष्क्रिय,
        poista, poistaminen, smazat, smazání, odstranit, zmazať, odstrániť, obriši, izbriši,
        törlés, törlése, törlöm, șterge, ștergere, ștergeți, διαγραφή, κατάργηση, silin, silmek,
        usunąć, изтрий, изтриване, מחק, מחיקה, מחיקת, למחוק, הסר, মুছুন, মুছে ফেলুন, ডিলিট, ลบ, xóa,
        hapus, menghapus, nonaktifkan, padam",
    ),
    (
        Whole(Rights),
        "role, roles, permission, permissions, privilege, privileges, rights, admin, admins,
        administrator, staff, superuser, super user, group, groups, active, access, rolle, rollen,
        rechte, berechtigung, berechtigungen, gruppe, gruppen, aktiv, zugriff, droits,
        autorisations, administrateur, groupe, groupes, actif, accès, rol, permiso, permisos,
        administrador, superusuario, grupo, grupos, activo, acceso, permissão, permissões, ativo,
        acesso, ruolo, ruoli, permessi, amministratore, gruppo, gruppi, attivo, rechten, beheerder,
        groep, groepen, actief, toegang, rola, uprawnienia, grupa, grupy, aktywny, dostęp, roller,
        behörighet, behörigheter, rettigheder, rettigheter, grupp, grupper, yetki, yetkiler,
        izinler, yönetici, grup, gruplar, aktif, роль, роли, права, разрешения, администратор,
        суперпользователь, группа, группы, активный, доступ, ролі, дозволи, адміністратор, група,
        групи, активний, 権限, 役割, ロール, 管理者, グループ, 权限, 權限, 角色, 管理员, 管理員,
        用户组, 群組, 권한, 역할, 관리자, 그룹, صلاحيات, الصلاحيات, الدور, الأدوار, مسؤول, المجموعات,
        भूमिका, अनुमति, अनुमतियाँ, व्यवस्थापक, समूह",
    ),
    (Whole(CurrentPassword), "oldpassword, currentpassword, oldpass, 原密码, 原密碼"),
    (
        Whole(UserName),
        "user, username, userid, login, email, e mail, account name, benutzer, benutzername,
        nutzername, utilisateur, identifiant, courriel, usuario, correo, utilizador, utente,
        gebruiker, gebruikersnaam, użytkownik, użytkownika, användarnamn, brugernavn, brukernavn,
        e post, kullanıcı, e posta, логин, пользователь, пользователя, почта, логін, користувач,
        користувача, пошта, ユーザ, メール, 用户名, 用戶名, 使用者, 账号, 帳號, 邮箱, 郵箱, 아이디,
        사용자, 이메일, المستخدم, البريد, उपयोगकर्ता, ईमेल,
        käyttäjätunnus, sähköposti, uživatel, uživatelské, felhasználónév, utilizator, χρήστη,
        потребител, کاربری, ایمیل, משתמש, אימייל, ব্যবহারকারী, ইমেইল, ผู้ใช้, อีเมล, tên đăng nhập,
        pengguna",
    ),
    (
        Whole(Proceed),
        "submit, save, send, next, continue, proceed, ok, okay, create, add, register, sign up,
        signup, apply, confirm, search, finish, done, absenden, senden, speichern, weiter,
        erstellen, anlegen, hinzufügen, registrieren, übernehmen, bestätigen, suchen, envoyer,
        enregistrer, valider, suivant, continuer, créer, ajouter, s'inscrire, appliquer, confirmer,
        rechercher, enviar, guardar, siguiente, continuar, crear, añadir, agregar, registrarse,
        aplicar, confirmar, buscar, aceptar, salvar, próximo, seguinte, criar, adicionar, cadastrar,
        pesquisar, invia, salva, avanti, continua, crea, aggiungi, registrati, applica, conferma,
        cerca, verzenden, versturen, opslaan, volgende, doorgaan, aanmaken, toevoegen, registreren,
        toepassen, bevestigen, zoeken, wyślij, zapisz, dalej, kontynuuj, utwórz, dodaj, zarejestruj,
        zastosuj, potwierdź, szukaj, skicka, spara, nästa, fortsätt, skapa, lägg till, bekräfta,
        sök, næste, fortsæt, opret, tilføj, bekræft, søg, lagre, neste, fortsett, opprett, legg til,
        bekreft, gönder, kaydet, ileri, devam, tamam, oluştur, ekle, uygula, onayla, ara, отправить,
        сохранить, далее, продолжить, создать, добавить, зарегистрироваться, применить, подтвердить,
        найти, поиск, ок, надіслати, зберегти, далі, продовжити, створити, додати, зареєструватися,
        застосувати, підтвердити, пошук, 送信, 保存, 次へ, 続ける, 作成, 追加, 登録, 適用, 確認,
        検索, 提交, 发送, 發送, 儲存, 下一步, 继续, 繼續, 确定, 確定, 确认, 创建, 建立, 添加, 新增,
        注册, 註冊, 搜索, 搜尋, 제출, 저장, 보내기, 다음, 계속, 확인, 만들기, 추가, 등록, 가입, 적용,
        검색, إرسال, حفظ, التالي, متابعة, موافق, إنشاء, إضافة, تطبيق, تأكيد, بحث, सबमिट, जमा करें,
        सहेजें, भेजें, अगला, जारी रखें, ठीक है, बनाएं, बनाएँ, जोड़ें, पुष्टि, खोजें,
        lähetä, tallenna, seuraava, jatka, vahvista, odeslat, uložit, další, pokračovat, potvrdit,
        küldés, mentés, tovább, trimite, salvează, continuă, confirmă, υποβολή, αποστολή,
        αποθήκευση, επόμενο, συνέχεια, επιβεβαίωση, ارسال, ذخیره, ثبت, ادامه, تایید, שלח, שליחה,
        שמור, שמירה, הבא, המשך, אישור, জমা দিন, পাঠান, সংরক্ষণ, পরবর্তী, ส่ง, บันทึก, ถัดไป, ยืนยัน,
        ตกลง, gửi đi, lưu, tiếp tục, xác nhận, kirim, simpan, lanjut, lanjutkan, konfirmasi",
    ),
    (
        Whole(Consent),
        "accept, agree, allow all, reject all, decline, got it, akzeptieren, zustimmen, ablehnen,
        accepter, refuser, aceptar, rechazar, aceitar, accetta, accepteren, принять, 同意, 동의",
    ),
    (
        Whole(Retreat),
        "cancel, back, close, reset, clear, previous, discard, dismiss, start over, abbrechen,
        zurück, schließen, zurücksetzen, leeren, verwerfen, annuler, retour, précédent, fermer,
        réinitialiser, effacer, cancelar, atrás, volver, anterior, cerrar, restablecer, limpiar,
        voltar, fechar, redefinir, limpar, annulla, indietro, chiudi, reimposta, annuleren, terug,
        vorige, sluiten, wissen, anuluj, wstecz, wróć, zamknij, resetuj, wyczyść, avbryt, tillbaka,
        stäng, återställ, rensa, annuller, tilbage, luk, nulstil, tilbake, lukk, nullstill, iptal,
        vazgeç, geri, kapat, sıfırla, temizle, отмена, отменить, назад, закрыть, сбросить, очистить,
        скасувати, закрити, скинути, очистити, キャンセル, 戻る, 閉じる, リセット, クリア, 取消,
        返回, 上一步, 关闭, 關閉, 重置, 清除, 清空, 취소, 뒤로, 이전, 닫기, 초기화, إلغاء, رجوع,
        السابق, إغلاق, مسح, रद्द, वापस, पीछे, बंद करें, रीसेट, साफ़ करें,
        peruuta, takaisin, sulje, zrušit, zpět, zavřít, mégse, vissza, bezárás, anulează, înapoi,
        închide, ακύρωση, πίσω, κλείσιμο, لغو, انصراف, بازگشت, ביטול, חזור, סגור, বাতিল, ยกเลิก,
        ย้อนกลับ, hủy, quay lại, batal, kembali, tutup",
    ),
    (
        Whole(Yes),
        "yes, i understand, i am sure, i'm sure, do it, go ahead, ja, oui, sí, sim, tak, ano, igen,
        evet, kyllä, ναι, да, так, はい, 是, 예, 네, نعم, بله, כן, हाँ, হ্যাঁ, ใช่, đồng ý, ya",
    ),
    (
        Whole(No),
        "no, not now, never mind, keep, stay, nein, behalten, non, conserver, garder, mantener, não,
        manter, nee, nie, nej, nei, ne, nem, hayır, όχι, нет, ні, いいえ, 否, 保留, 아니요, 아니오,
        لا, خیر, לא, नहीं, না, ไม่, không, tidak",
    ),
    (
        Change,
        "change, reset, set, update, edit, ändern, aendern, zurücksetzen, festlegen, setzen,
        aktualisieren, changer, changement, modifier, modification, réinitialiser, définir,
        mettre à jour, cambiar, cambio, restablecer, actualizar, establecer, modificar, alterar,
        mudar, trocar, redefinir, atualizar, cambia, modifica, reimposta, aggiorna, wijzig,
        wijzigen, veranderen, instellen, resetten, zmień, zmiana, zresetuj, resetuj, ustaw, ändra,
        byt, återställ, skift, ændr, nulstil, endre, bytt, tilbakestill, değiştir, sıfırla,
        güncelle, изменить, сменить, смена, изменение, сбросить, сброс, змінити, зміна, скинути,
        変更, 再設定, リセット, 更新, 修改, 更改, 變更, 重置, 重設, 设置, 변경, 재설정, تغيير, تعيين,
        تحديث, बदलें, बदले, रीसेट,
        vaihda, změnit, změna, módosítása, schimbă, αλλαγή, تغییر, שינוי, שנה, পরিবর্তন, เปลี่ยน,
        đổi, ubah, ganti",
    ),
    (
        Current,
        "old, current, existing, altes, aktuelles, bisheriges, ancien, actuel, actual, antigua,
        anterior, atual, antiga, attuale, vecchia, corrente, huidig, huidige, oud, oude, stare,
        obecne, aktualne, bieżące, nuvarande, gammalt, nuværende, gammel, nåværende, gammelt,
        mevcut, eski, старый, текущий, старий, поточний, 現在, 古い, 元の, 旧, 舊, 当前, 目前, 현재,
        기존, الحالية, القديمة, वर्तमान, पुराना, मौजूदा",
    ),
    (
        Password,
        "password, passwords, passwd, pwd, pass, passphrase, passwort, kennwort, mot de passe,
        contraseña, senha, palavra passe, wachtwoord, hasło, hasła, lösenord, adgangskode, kodeord,
        passord, şifre, şifreyi, şifremi, şifreniz, parola, parolayı, пароль, пароля, паролю,
        パスワード, 密码, 密碼, 비밀번호, 암호, كلمة المرور, كلمة السر, पासवर्ड,
        salasana, salasanan, heslo, hesla, jelszó, lozinka, κωδικού, κωδικός πρόσβασης, رمز عبور,
        گذرواژه, סיסמה, סיסמא, পাসওয়ার্ড, รหัสผ่าน, mật khẩu, kata sandi",
    ),
];

pub(super) const EXCEPTIONS: &[(Tag, &str)] = &[
    (Whole(Rights), "スクロール, コントロール, all rights reserved"),
    (Whole(Retreat), "cerrar sesión, cerrar la sesión, fermer la session, oturumu kapat"),
    (
        Account,
        "profile picture, profile photo, profile image, account menu, profile menu, account dialog,
        profile dialog, account modal, profile modal, account filter, photo de profil,
        foto de perfil, foto do perfil, プロフィール画像, プロフィール写真, 프로필 사진",
    ),
];

/// Words that may stand between the halves of a topic.
pub const FILLERS: &str = "my your the this a own new user login permanently mein meine dein
    ihr das dieses endgültig dauerhaft unwiderruflich mon ma votre ton le la l ce de du
    définitivement mi tu su el esta minha meu sua seu o da il mio mia tuo tua mijn je uw het dit
    moje swoje twoje mitt ditt min din мой свой ваш мою свою мій свій を の 我的 你的 您的 此 该 登录
    을 를 내 को our other entire whole current active api access will meinen deine ihre ihren diesen diese
    den die aktiven anderen wird werden les mes vos cet cette des autres los las mis tus sus este del
    os as meus seus do i miei tuoi dall dal dell questo questa deze ten tę můj svůj moj το του μου
    των tôi của khỏi này saya ini dari anda din meu мои эту этот это другие активные из с з личного
    від из از من את שלי کاربری मेरा अपना আমার から この が は 完全に 永久に 当前 當前 整个 永久 其他 的 영구
    영구적으로 이 가 에서 ของฉัน ของคุณ นี้";

/// Words of an id or a class that say nothing of what the control does.
pub const MARKUP: &str = "btn button boton botao link lnk icon menu nav item user usuario";
