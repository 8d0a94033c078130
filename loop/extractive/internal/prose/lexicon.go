package prose

// stopWords say nothing of what a sentence is about.
const stopWords = `a about above actually after again all already also always am an and another any anymore anything are aren't
as at back basically be because been before being both but by can can't cannot could couldn't currently did didn't do does doesn't
doing don't done dont down each either else etc even ever every everything few for from get gets getting going good got had has hasn't
have haven't having he her here here's him his how however i i'd i'll i'm i've if in instead into is isn't it it's its itself just
keep know let let's lets like little look made make makes many may maybe me might more most much must my need needed needs never no nor
not now of off oh ok okay on once one ones only onto or other our ours out over own please pls quite rather really right same see she
should shouldn't since so some something still such sure take than thank thanks that that's the their them then there there's these they
they're thing things think this those though through to too under unless until up us use used uses using very via want wanted wants was
wasn't way we we'd we'll we're we've well were weren't what what's when whenever where whether which while who whole why will with
within without won't would wouldn't yeah yes yet you you'll you're you've your
el la los las un una de del en que y por para con es se der die das und ist ein eine nicht mit für zu den le les des du et est une pour`

type phraseList struct {
	cue Cue
	// phrases are separated by commas. One that starts with ^ counts only at the
	// start of a clause, and one that ends with $ only at the end.
	phrases string
}

func phraseLists() []phraseList {
	return []phraseList{
		{Filler, `^ok, ^okay, ^alright, ^yes, ^yeah, ^yep, ^nope, ^oh, ^ah, ^aha, ^hm, ^hmm, ^hmmm, ^so, ^and, ^but, ^also, ^btw, ^by the way, ^actually, ^basically, ^however, ^please, ^pls, ^then, ^hey, ^hi, ^dude, ^again, ^anyway, ^fyi, ^i think, ^i feel, ^i mean, ^you're right, ^good catch, ^good point, ^good question, ^note that, ^it turns out, ^turns out, ^in short, ^additionally, ^finally, ^no$, ^well$, ^great$, ^perfect$, ^wait$, ^done$, ^thanks$, ^sorry$, ^like$, ^now$, ^i see$, ^now i see$, ^i see the issue$, ^i see the problem$, ^found it$, ^i found it$, ^i found the issue$, ^found the issue$, ^i feel like, ^my dude, ^omg, ^ugh, ^one more thing$, ^quick thing$, ^for the record, ^heads up$, ^note$, ^or better$, ^excellent$, ^stop for a second$, ^diagnosed the issue$, ^nice$, ^cool$, ^good$, ^right$`},
		{Idiom, `never mind, no idea, no worries, no problem, don't worry, don't know, don't think, don't understand, don't remember, don't recall, don't see, don't care, don't forget, do not forget, remember when, remember how, always been, always fails, always returns, never seen, never been, never called, never used, never heard, should've, make sense, makes sense,
			should never happen, never happen`},
		{Question, `^what, ^what's, ^why, ^how, ^where, ^who, ^is, ^isn't, ^are, ^aren't, ^does, ^doesn't, ^do we, ^do you, ^do i, ^do they,
			^did, ^didn't, ^should we, ^should i, ^shouldn't, ^would, ^wouldn't, ^will it, ^will this, ^question, ^any idea, ^any ideas,
			^wondering, ^can i, ^can't we, ^don't we, ^don't you, ^have you`},
		{Inquiry, `work, works, ruled out, said, say, says, known, mentioned, decided, decide, happened, happens, tell, ^list, ^describe, ^explain,
^summarize, project, repo, codebase, current, handled, discussed, learned, exist, exists,
			什么, 是, 怎么, 如何, 哪个, 哪些, 吗, 的, 何, どう, どの, ですか, ますか, は, を, の, 무엇, 어떻게, qué, cuál, cómo, wie, welche, quel, quelle, comment, что, как, какой`},
		{Request, `^can we, ^could you, ^could we, ^would you, ^will you, ^i wonder if we can, ^i wonder if we could,
			can you`},
		{Order, `^add, ^run, ^write, ^update, ^make, ^review, ^check, ^read, ^remove, ^put, ^create, ^format, ^rebase, ^bump, ^split,
^document, ^sign, ^squash, ^verify, ^build, ^move, ^change, ^set, ^rename, ^delete, ^let's`},
		{Pronoun, `it, it's, its, they, they're, them, their, he, she, him, ^that, ^that's, ^both, ^either, ^neither, ^same, ^otherwise,
			^which means, ^which is,
			that$, ^should be, ^needs to, ^can be, ^must be, ^has to`},
		{Pointer, `this, these, those, do that, for that, like that, with that, about that, of that, in that, on that, to that, from that,
			change that, changed that, fixed that, fix that, be that, revert that, limit that, keep that, does that, did that`},
		{Local, `this repo, this repository, this project, this codebase, this code base, this environment, this machine, this app,
			this package, this workspace, this monorepo, this sandbox, it is fine to, it's fine to, it's better to, it's ok to, it's important,
			it's not possible, it turns out`},
		{Elsewhere, `above, below, here, here's, the following, as follows, the former, the latter, the other one, the first one,
			the second one, the rest, the same way, do the same, as well, attached, screenshot, you said, you mentioned, i meant, your suggestion,
			option a, session a, case a, approach a, the first two,
			we just fixed, i just, as we confirmed, as expected, as discussed, that part, that way, as is, still reads`},
		{Vague, `the test, the tests, the script, the function, the method, the file, the code, the change, the changes, the comment, the block, the old, the new, the current, the existing, the failing, the remaining, the only, the same, the other, the first, the second, the two, our current, the message, the command, the note, the doc, the section, the param, the logic`},
		{Numbered, `option, approach, step, line, lines, scenario, case, issue, item, point, phase, session, prompt, test, task, comment, pr, commit`},
		{Copula, `is, are, uses, use, runs, run, lives, live, listens, stores, requires, targets, deploys, talks, depends, defaults, has moved,
			moved, changed, switched, ist, es, est, 是, は`},
		{Setup, `uses, we use, runs on, lives in, live in, listens on, is stored in, are stored in, deploys to, talks to, depends on, defaults to,
is written in, is hosted on, is deployed`},
		{Negation, `not, no, never, don't, dont, doesn't, shouldn't, mustn't, cannot, can't, won't, isn't, aren't, avoid, stop using,
			no longer, nunca, nicht, niemals, nie, jamais, не, никогда, 不要, 禁止`},
		{Person, `i, i'm, i'd, i've, me, my, we, we're, we'll, our, us, let's, you, your`},
		{Hedge, `maybe, perhaps, probably, likely, might, possibly, i guess, i wonder, wondering, not sure, i suspect, seems, seem, appears to,
			let's say, suppose, imagine, what if, in theory, could, would, may be, i assume, i believe, i hope, hopefully, potential,
			potentially, i don't know, i don't think, i don't understand, i don't recall, i don't see`},
		{Condition, `^if, ^when, ^once, ^unless, ^whenever, ^after, ^even if`},

		{Standing, `^always, ^never, should always, should never, must always, must never, we always, we never, you always, to always, to never, don't ever, do not ever, from now on, going forward, in future, from here on, as a rule, ^rule, our convention, the convention is, our policy, under no circumstances, at all times, every time you, whenever you, i told you, i already told you, how many times, ^stop using, ^stop adding, ^stop doing, ^next time, siempre, nunca, immer, niemals, toujours, jamais, sempre, altijd, nooit, всегда, никогда, 必ず, 絶対に, 常に, 今後, 总是, 始终, 永远, 一律, 务必, 以后, 禁止, 항상, 절대, 반드시, ^remember that, ^remember to, ^remember$`},
		{Norm, `should, shouldn't, must, mustn't, ^ensure, be sure to, has to be, have to be, needs to be, need to be, ought to, is supposed to, are supposed to, is required, not allowed, 必须, 应该, べき, ^make sure, and make sure, but make sure, we make sure, need to make sure`},
		{Shared, `we should, we must, we need to make sure, we need to be sure, we want, we always, we never, in this repo, in this project`},
		{Ban, `^don't, ^dont, ^do not, ^avoid, ^no need to, ^no need for, ^no more, should not, shouldn't, must not, mustn't, and don't, and do not, but don't, but do not, let's not, can we not, 不要, しないで, 하지 마, no longer need, there is no need, there's no need`},
		{Preference, `i prefer, i'd prefer, i would prefer, we prefer, ^prefer, i'd rather, i would rather, i rather, we'd rather, i don't want, i do not want, we don't want, we do not want, i don't like, i hate, i only want, i would only want, i always want, on purpose, i expect, i want you to, i'd like to do, i would like to do, i like to, i rather would, i'd only, we always, we never, i'm fine with, is preferred,
			^we use, ^we only, ^we don't, ^we do not, we want to`},
		{Directive, `^use, ^only, ^keep, ^stick to, ^stick with, ^follow, ^ask, ^prefer, ^treat, ^just use, ^instead of`},
		{Restraint, `not, don't, do not, without, no need, instead of, rather than, only, never, always, maximum, at most, wherever, where possible, where we could, where we can, in the same way, consistent, consistently`},
		{General, `always, never, every, whenever, any, all, each, everywhere, anywhere, only, unless, by default, in general, before committing,
			before you commit, before pushing, before merging, when you, this repo, this project, this codebase, everything,
			ever`},
		{Practice, `tests, testing, tdd, commit message, commit messages, commits, committing, pull request, pull requests, a pr, prs, docs, documentation, changelog, comments, naming, names, convention, conventions, style, lint, formatting, deprecate, deprecated, dead code, unused, duplicate, duplicating, duplication, dependency, dependencies, logs, logging, logic, abstraction, mocks, types, emoji, emojis, release, refactor, gitignored, in full`},
		{Correction, `^no, ^nope, ^wrong, ^stop, ^that's not, ^that's wrong, ^not like, ^i said, ^i meant, ^i told you, ^why did you, ^revert, ^undo`},
		{Momentary, `for now, right now, yet, for the moment, this time, today, tomorrow, just this once, temporarily, temporary, for a second, should now, now should, should work, should be fine, should be good, should be ok, should be better, should be able, should have been, should see, don't bother, at the moment, this branch, this pr, this task, this session, don't edit anything, don't change anything, do not modify any, don't do anything, do not make any, don't make any, for a moment, in this case, tonight, until i, until we,
			do not edit$, do not edit any, do not edit files, do not commit$, don't commit$`},
		{Assent, `^yes, ^yeah, ^yep, ^yup, ^sure, ^ok, ^okay, go ahead, go for it, sounds good, ^do it, please do, ^lgtm, ^agreed,
			let's do that, let's do this, let's do it`},
		{Chore, `^commit, ^push, ^continue, ^proceed, ^retry, ^implement, ^go, ^try, ^hello, ^explain, ^show, ^tell, look at, take a look,
			you check, you explain, you fix, ^fix, you help, you give, you tell, you show, you commit, ^exit, ^warmup`},
		{Review, `high severity, medium severity, low severity, ^consider, ^severity, ^nitpick, ^nit, ^suggested change, ^potential issue,
			this feedback, this comment, this review, please either,
			^also applies to, ^prompt for ai agents`},
		{Template, `^you are a, ^you are an, ^you're a, ^your task, ^your goal, ^your job, ^your role, ^instructions$, ^output format, ^respond with, ^setting$`},

		{Choice, `we chose, i chose, we choose, we picked, settled on, opted, go with, going with, went with, ^decision, we agreed, let's use, we'll use, we will use, let's keep, let's store, let's switch, let's stick, we switched, we're switching, we moved, we migrated, ^switch to, ^switch from, ruled out, on purpose, by design, deliberately, intentionally, we explicitly, 决定, 採用, 결정, decidimos, entschieden, décidé,
			we decided, i decided, we've decided, ^decided, was chosen, have decided`},
		{Intent, `let's, lets, we should, we can just, i'd like to, i would like to, i'd go, i'd prefer, i want to, we want, we'll, we will, we don't need, ^remove, ^keep, ^use`},
		{Contrast, `instead of, rather than, in favor of, in favour of, in place of, as opposed to, ^not, and not, statt, anstatt,
			en lugar de, en vez de, au lieu de, вместо, 而不是,
			^never, and never, but not, and not just`},
		{Reason, `because, since, so that, to avoid, to prevent, to keep, to ensure, due to, the reason, otherwise, which means, which keeps, which avoids, which lets, in order to, so we, so it, so the, so they, weil, porque, parce que, потому что, 因为, ため,
			so there, so a, so each, so every, so users, so any, the risk,
			to not`},
		{Change, `now, no longer, anymore, changed, ^change, switched, ^switch, moved, migrated, bumped, ^bump, upgraded, ^update, updated,
			replaces, replaced, ahora, jetzt, maintenant, теперь, 现在, 改为, 改成, 変更`},
		{Removal, `removed, deleted, dropped, renamed, replaced, got rid of, ^remove, ^delete, ^drop, ^rename, ^replace, ^get rid of, do away with`},
		{Design, `source of truth, key insight, key change, invariant, trade-off, tradeoff, architecture, backward compatibility,
			backwards compatibility, backward compatible, by default, falls back, fall back, fallback, the default, contract, stored in, stored on,
			stored as, lives in, owns, responsible for, idempotent, the approach, ^approach, ^goal, ^design, ^rationale`},
		{Proposal, `want me to, would you like me to, should i, shall i, do you want me to, i'd recommend, i recommend, i'd suggest, i suggest,
			i propose, i'd go with, my recommendation is`},
		{Errand, `fix, check, run, commit, push, look, review, investigate, proceed, continue, verify, show, explain, address, apply, implement, update, go ahead`},
		{Perusal, `you check, you review, you look, you read, you explain, you validate, you address, you tell, you commit, you go through, take a look, ^review, ^check, ^read, ^explain, ^commit, let's check`},
		{Options, `options, approaches, alternatives, choices, ways, either, solutions`},
		{Summary, `^summary, ^goal, ^overview, ^approach, ^solution, ^design, ^decision,
			^key insight, ^the key insight,
			^the fix$, ^fix$, ^result$, ^the solution$, ^how it works, ^the key change, ^key change, ^new behavior, ^new behaviour`},
		{Concepts, `concepts, decisions, design decisions, architecture, key changes, principles, constraints`},
		{Done, `^added, ^fixed, ^implemented, ^removed, ^updated, ^created, ^changed, ^moved, ^renamed, ^replaced, ^refactored, ^wrote, ^built,
			^finished, ^completed, ^resolved, ^migrated, ^switched, ^deleted, ^split, ^reworked, i added, i fixed, i implemented, i removed,
			i updated, i created, i changed, i moved, i wrote, i finished, i split, i've added, i've fixed, i've implemented, i've removed,
			i've updated, i've created, i also added, we added, we fixed, we implemented, we finished, is done, are done, is fixed, are fixed,
			is finished, is implemented, is complete, is in place, is now, are now, now has, now have, now supports, now works, now passes,
			now pass, passes now, works now, is merged, shipped,
			i've successfully, i have successfully`},
		{Verdict, `tests pass, tests now pass, tests passed, tests are passing, now pass, now passes, is clean, are green, ^verification, ^verified, ^validation, a summary, summary of, should work, should now, is complete, now complete`},

		{Cause, `root cause, the cause is, the cause was, the issue is, the issue was, the problem is, the problem was, the bug is, the bug was, the real issue, the real problem, the culprit, caused by, the catch is, ^gotcha, ^caveat, ^pitfall, ^beware, ^watch out, ^careful, turns out, turned out, 原因, la causa, die ursache, ^problem$, ^issue$, ^cause$, ^the problem$, ^the issue$, ^the bug$, ^bug$, ^why it fails, what went wrong`},
		{Trouble, `fail, fails, failed, failing, failure, failures, crash, crashes, crashed, hang, hangs, hung, breaks, broke, broken, bug, panic, panics, aborts, aborted, timeout, timeouts, times out, timed out, timing out, deadlock, race, leak, leaks, corrupt, corrupts, corrupted, lost, loses, stale, wrong, incorrect, incorrectly, mismatch, overwrites, overwritten, denied, rejected, rejects, cycle, doesn't work, does not work, won't work, didn't work, couldn't, could not, not found, blocked, 失败, 失敗, 报错, false positive, false positives,
			an error, the error, errors out, errors with, errors because, errors when, throws`},
		{Quirk, `doesn't support, does not support, doesn't respect, does not respect, doesn't honor, does not honor, doesn't handle, does not handle, doesn't read, does not read, doesn't allow, does not allow, doesn't expand, doesn't clean, does not clean, not supported, incompatible, silently, ignores, only works, only supports, only accepts, only reads, only available, can't be used, cannot be used, known issue, known bug, is not enough, isn't enough, case-sensitive, doesn't use, does not use, don't respect, don't support, doesn't work with, doesn't work in, doesn't work on, does not work with, twice, import cycle, circular import, circular dependency, cannot detect, can't detect, can't import, cannot import, can't use, cannot use, needs to be set, must be set, must be run, must be running, only runs, only fires, provides no, has no way, there is no way, there's no way`},
		{Chronic, `flaky, intermittent, intermittently, pre-existing, preexisting, this environment, the sandbox, this sandbox, in ci,
			on windows, on macos, on linux, globally, environment`},
		{Tooling, `config, configuration, configured, settings, global, env, environment variable, credential, credentials, auth, authentication, https, ssh, proxy, dns, certificate, permission, permissions, cache, cached, version, build tag, flag, shell, library, compiler, linter, formatter, docker, container, ci, sandbox, browser, terminal, timezone, encoding, locale, format, install, installed, dependency, harness, temp directory, symlink`},
		{Passing, `expects, expecting, expected, assertion, hasn't, i added, i changed, was introduced, now, passing, passes, passed, green, we changed, we added, we removed, outdated, the edit, the patch, expect,
			handles, gracefully`},
		{Remedy, `the fix, ^fix, ^fixed by, the solution, ^solution, workaround, work around, to fix, fixed it by, you need to, you have to`},
		{Mended, `^fixed, ^i fixed, ^i've fixed, ^resolved, ^solved, ^worked around`},
		{Deferral, `^todo, ^fixme, another time, another day, next week, next sprint, next release, separate pr, future pr, another pr, next pr, future work, out of scope, postpone, postponed, put off, backlog, come back to, 以后再, 稍后, 後で, später, más tarde, plus tard,
			a follow-up, in follow-up, follow-up pr, follow-up work, ^follow-up$, a followup, for later, until later, let's defer, we can defer, i deferred, is deferred until, skip for now, skipped for now`},
		{Someday, `later, eventually, tomorrow, at some point, revisit, for now, afterwards, in the future`},
		{Pledge, `we'll, we will, we can, we should, we need to, i'll, i will, let's, fine to, ^leave, ^skip, i left, can wait, will need, needs to be, ^remind`},
		{Undone, `not yet, not implemented, isn't implemented, unimplemented, not done, unfinished, still need, still needs, still to do, still missing, still open, still fails, still fail, still failing, still broken, still hits, still lacks, still doesn't, still does not, remains to be, left to do, yet to be, hasn't been, has not been, known limitation, is a stub, ^remaining work, 还没, 尚未, 未実装, i haven't, i have not, we haven't, we have not, i didn't get to, i did not get to, i didn't implement, i did not implement, i didn't add, i did not add, i didn't fix, i did not fix, i didn't update, i did not update, i didn't migrate, is a placeholder, is only a placeholder, still has one, still untested, is untested, are untested, remains unfixed, remains open, documented limitation, we need to still, ^not done$, still pending, is pending`},
		{Agenda, `^todo, ^todos, ^to do, remaining work, still to do, left to do, not done, not yet done, open questions, open items, follow-ups, follow-up work, future work, known limitations, known issues, out of scope, still open, still missing, ^next steps, ^remaining$, ^pending$,
			^deferred$`},
		{Narration, `let me, let's see, let's check, i'll, i will, i'm, i am, i need, i want to, i can, i should, i see, i noticed, i was, i had, i forgot, i missed, i hit, i accidentally, my, ^next, ^first, you, your, you're, you'll,
			^try`},
		{Upkeep, `test, tests, lint, linter, linting, assertion, assertions, coverage, comment, comments, typo, import, imports, unused,
			formatting, suite, fixture, fixtures, docs, documentation, readme, changelog, helper, helpers, regression, expectation, expectations,
			^moved, ^extracted, ^extract, ^renamed, cleaned up, cleanup, duplicate, duplicated, duplication, document, doc, stub, mock, mocks`},
	}
}
