package repro.workload;

/**
 * What the datasets need to know about a tokenizer.
 *
 * @param size the number of its tokens, without those that were added to it after training
 * @param ordinary the ids of all tokens, added ones too, that its settings do not name as special; in rising order
 * @param addedToPrompt how many special tokens it puts around a prompt
 */
record Vocabulary(int size, int[] ordinary, int addedToPrompt) {}
