//! The phrases by which a job is begun and finished, and by which a form is refused.

use super::Tag::{self, Whole};
use super::Topic::{Choose, Commit, Complaint, Create, Disrupt, Edit, Taken, Unknown};

pub(super) const PHRASES: &[(Tag, &str)] = &[
    (
        Whole(Create),
        "new, add, create, insert, upload, compose, plus, neu, neue, neuer, neues, hinzufügen,
        erstellen, anlegen, hochladen, nouveau, nouvelle, ajouter, créer, téléverser, nuevo, nueva,
        añadir, agregar, crear, subir, novo, nova, adicionar, criar, nuovo, nuova, aggiungi, crea,
        nieuw, nieuwe, toevoegen, aanmaken, nowy, nowa, dodaj, utwórz, skapa, lägg till, yeni, ekle,
        oluştur, новый, новая, создать, добавить, створити, додати, 新規, 作成, 追加, 新建, 创建,
        添加, 新增, 建立, 만들기, 추가, جديد, إنشاء, إضافة, जोड़ें, tambah, thêm",
    ),
    (
        Whole(Edit),
        "edit, modify, bearbeiten, modifier, editar, modifica, bewerken, edytuj, redigera, düzenle,
        редактировать, изменить, редагувати, 編集, 编辑, 編輯, 편집, 수정, تعديل, संपादित",
    ),
    (
        Whole(Commit),
        "save, submit, publish, deploy, apply, done, ok, confirm, send, merge, commit, finish, update,
        approve, checkout, check out, place order, pay, speichern, absenden, senden, veröffentlichen,
        übernehmen, fertig, bestätigen, enregistrer, envoyer, publier, déployer, valider, appliquer,
        confirmer, terminer, guardar, enviar, publicar, aplicar, confirmar, salvar, salva, invia,
        pubblica, conferma, opslaan, verzenden, publiceren, bevestigen, zapisz, wyślij, opublikuj,
        spara, skicka, kaydet, gönder, yayınla, сохранить, отправить, опубликовать, применить,
        подтвердить, готово, зберегти, надіслати, 保存, 送信, 公開, 適用, 完了, 提交, 发布, 發佈, 部署,
        儲存, 确定, 確定, 完成, 저장, 제출, 게시, 배포, 완료, حفظ, إرسال, نشر, सहेजें, simpan, kirim, lưu",
    ),
    (
        Whole(Choose),
        "choose, select, pick, browse, wählen, auswählen, choisir, sélectionner, elegir, seleccionar,
        escolher, selecionar, scegli, seleziona, kies, selecteer, wybierz, välj, seç, выбрать, обрати,
        選択, 选择, 選擇, 선택, اختر, चुनें, pilih, chọn",
    ),
    (
        Whole(Disrupt),
        "archive, deactivate, suspend, maintenance mode, archivieren, deaktivieren, archiver,
        désactiver, archivar, desactivar, arquivar, archivia, archiveren, archiwizuj, архивировать,
        アーカイブ, 归档, 封存, 보관,
        language, languages, locale, lang, sprache, langue, idioma, lingua, taal, język, språk, язык,
        мова, 言語, 语言, 語言, 언어, اللغة, भाषा, bahasa,
        english, deutsch, français, español, português, italiano, nederlands, polski, svenska, suomi,
        čeština, magyar, türkçe, ελληνικά, latviešu, gaeilge, русский, українська, български, 日本語,
        中文, 한국어, العربية, فارسی, עברית, हिन्दी, മലയാളം, ไทย, tiếng việt",
    ),
    (
        Whole(Complaint),
        "required, invalid, must, error, errors, failed, cannot, can't, could not, not valid,
        a valid, not allowed, too short, too long, too small, too large, too weak, at least, at most,
        should be, please enter, please fill, please select, please choose, please correct, incorrect, wrong, missing, expected, only contain, only letters, only numbers, only digits, needs, not match, erforderlich,
        ungültig, ungültige, muss, fehler, pflichtfeld, obligatoire, requis, invalide, doit,
        erreur, obligatorio, requerido, inválido, debe, obrigatório, deve, erro,
        obbligatorio, errore, verplicht, ongeldig, moet, fout, wymagane, błąd, musi, обязательно,
        ошибка, должен, должно, неверный, 必須, エラー, 無効, 必填, 错误, 錯誤, 无效, 必须,
        필수, 오류, مطلوب, خطأ",
    ),
    (
        Whole(Taken),
        "already, taken, in use, unique, duplicate, exists, bereits, vergeben, déjà, ya existe, já,
        già, bestaat al, już, уже, вже, 既に, すでに, 已存在, 已被, 이미, بالفعل",
    ),
    (
        Whole(Unknown),
        "not exist, doesn't exist, not found, no such, unknown, existing, nicht gefunden,
        existiert nicht, unbekannt, unbekannter, introuvable, n'existe pas, inconnu, no existe,
        não existe, non esiste, bestaat niet, nie istnieje, не найден, не существует, 存在しません,
        見つかりません, 不存在, 존재하지, غير موجود",
    ),
];

pub(super) const EXCEPTIONS: &[(Tag, &str)] = &[
    (Whole(Create), "new tab, new window, what's new, google plus"),
    (Whole(Disrupt), "download archive, zip archive"),
];
