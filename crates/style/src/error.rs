//! What can be wrong with a model or with designs. The caller names the file.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a statewalk model. Make one with `statewalk model train`")]
    NoModel,
    #[error(
        "the model is damaged: {0}. Copy it again, or make it again with `statewalk model train`"
    )]
    DamagedModel(&'static str),
    #[error(
        "the model has format {found}, and this statewalk reads format {known}. \
         Upgrade statewalk, or make the model again with `statewalk model train`"
    )]
    ModelVersion { found: u32, known: u32 },
    #[error("it is not a statewalk design. Make one with `statewalk model collect`")]
    NoDesign,
    #[error("the design is damaged: {0}. Make it again with `statewalk model collect`")]
    DamagedDesign(String),
    #[error(
        "the design has format {found}, and this statewalk reads format {known}. \
         Upgrade statewalk, or make the design again with `statewalk model collect`"
    )]
    DesignVersion { found: u32, known: u32 },
    #[error(
        "there is nothing to learn: for no event do the designs hold both elements that take it \
         and elements that do not. Collect from more pages"
    )]
    NothingToLearn,
    #[error("training failed: {0}. Please report this")]
    Training(String),
    #[error(
        "there is nothing to judge the model on: it was trained on the family of each design that \
         has elements. Collect a design of another family"
    )]
    NothingToJudge,
}
