#lang racket/base
;; Tries each guarantee on random programs, and then with each rule that it guards broken.
;; WEFT_SEED changes the seed, and WEFT_EFFORT multiplies the number of programs.
(require rackunit
         redex/reduction-semantics
         "faults.rkt"
         "guarantees.rkt"
         "tick.rkt"
         "trials.rkt")

(define tries 0)
;; Blocks have two rows, and searches of every interleaving have few systems and entities.
(define (search holds? attempts small?)
  (define (prepare drawn)
    (if small? (well-formed drawn #:systems 3 #:entities 3) (well-formed drawn)))
  (seed-generator)
  (parameterize ([block-rows 2])
    (define result
      (redex-check Trials a-trial (begin (set! tries (add1 tries)) (holds? (prepare (term a-trial))))
                   #:attempts attempts #:attempt-size (λ (_) 12) #:print? #f))
    (and (counterexample? result) (prepare (counterexample-term result)))))

(define (guarantee holds? attempts #:small? [small? #f] . rules)
  (define name (object-name holds?))
  (test-false (format "~a" name) (search holds? (* attempts (setting "WEFT_EFFORT")) small?))
  (for ([rule rules])
    (test-not-false (format "~a, without ~a" name rule)
                    (with-fault rule (λ () (search holds? 2000 small?))))
    (printf "  ~a ~a ~a\n" rule tries (current-process-milliseconds)) (set! tries 0))
  (printf "~a ~a\n" name (current-process-milliseconds)) (flush-output))

(define coverage (make-coverage interleaved))

(parameterize ([relation-coverage (list coverage)])
  (guarantee interleavings-agree? 60 #:small? #t
             'outputs-in-row-order 'commands-end-a-stage 'lookups-see-the-start)
  (guarantee fusion-agrees? 60 #:small? #t 'fusion-keeps-order 'lookups-end-a-stage))
(test-equal? "the rules that no trial used"
             (filter (λ (rule) (zero? (cdr rule))) (covered-cases coverage))
             '())

(guarantee order-is-kept? 60 'predecessors-first 'needs-skip)
(guarantee only-the-living? 40 #:small? #t 'commands-wait 'commands-skip-the-dead)
(guarantee no-races? 60 #:small? #t 'shared-columns-fuse 'lookups-see-the-start)
(guarantee changes-never-stick? 30 'add-replaces 'remove-skips-absent)
(guarantee adding-keeps-matches? 30 'match-supersets)
(guarantee row-order-is-immaterial? 60 'lookups-see-the-start)
(test-not-false "row order matters to an operation that does not commute"
                (search (λ (a-trial) (row-order-is-immaterial? a-trial 'mix)) 2000 #f))
(guarantee restore-repeats? 30 'ids-are-versioned 'state-is-versioned 'events-are-versioned)
