#lang racket/base
;; Each guarantee with the rules that it guards, and the search for a trial that breaks it.
(require redex/reduction-semantics
         "guarantees.rkt"
         "tick.rkt"
         "trials.rkt")
(provide (struct-out claim) claims name-of-claim holds-for? search)

;; One that is `small?` searches every interleaving, so its trials have few systems and entities.
(struct claim (holds? small? rules))

(define claims
  (list (claim interleavings-agree? #t
               '(outputs-in-row-order commands-end-a-stage lookups-see-the-start))
        (claim fusion-agrees? #t
               '(fusion-keeps-order lookups-end-a-stage lookups-precede-writes events-end-a-stage
                 effects-end-a-stage opening-commands-start-a-stage))
        (claim order-is-kept? #f '(predecessors-first before-orders emitters-first needs-skip))
        (claim only-the-living? #t '(commands-wait commands-skip-the-dead))
        (claim no-races? #t '(shared-columns-fuse lookups-see-the-start))
        (claim changes-never-stick? #f '(add-replaces remove-skips-absent))
        (claim adding-keeps-matches? #f '(match-supersets))
        (claim row-order-is-immaterial? #f '(operation-commutes lookups-see-the-start))
        (claim restore-repeats? #f '(ids-are-versioned state-is-versioned events-are-versioned))))

(define (name-of-claim one)
  (object-name (claim-holds? one)))

(define (holds-for? one a-trial)
  (parameterize ([block-rows 2]
                 [current-pseudo-random-generator (make-pseudo-random-generator)])
    (random-seed 1)
    ((claim-holds? one) a-trial)))

;; #f if it finds none. `see` is shown each trial.
(define (search one attempts [see void])
  (define (prepare drawn)
    (define a-trial
      (if (claim-small? one) (well-formed drawn #:systems 3 #:entities 3) (well-formed drawn)))
    (see a-trial)
    a-trial)
  (seed-generator)
  (define result
    ;; Without #:ad-hoc, it would first go through the smallest terms in order.
    (redex-check Trials a-trial #:ad-hoc (holds-for? one (prepare (term a-trial)))
                 #:attempts attempts #:attempt-size (λ (_) 12) #:print? #f))
  (and (counterexample? result) (prepare (counterexample-term result))))
