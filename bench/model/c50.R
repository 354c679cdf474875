# The paper's learner, C5.0 with 10 trials, as an outside reference.
# Rscript c50.R FOLDER EVENT reads EVENT.csv and unseen.csv there, and writes EVENT.predicted.

arguments <- commandArgs(trailingOnly = TRUE)
file_of <- function(name, extension) file.path(arguments[1], paste0(name, extension))
event <- arguments[2]

training <- read.csv(file_of(event, ".csv"))
unseen <- read.csv(file_of("unseen", ".csv"))
for (feature in names(unseen)[sapply(unseen, is.character)]) {
  known <- sort(unique(training[[feature]]))
  training[[feature]] <- factor(training[[feature]], known)
  # A value that was not trained on becomes a missing one, which C5.0 allows.
  unseen[[feature]] <- factor(unseen[[feature]], known)
}
varied <- Filter(function(feature) length(unique(training[[feature]])) > 1, names(unseen))

if (length(unique(training$label)) < 2) {
  predicted <- rep(max(0, training$label), nrow(unseen))
} else {
  model <- C50::C5.0(
    training[varied], factor(training$label),
    trials = 10, weights = training$weight / mean(training$weight),
    control = C50::C5.0Control(seed = 1, earlyStopping = FALSE)
  )
  predicted <- predict(model, unseen[varied])
}
writeLines(as.character(predicted), file_of(event, ".predicted"))
