#lang racket/base
;; Tries each guarantee on random programs, and sees it fail with each rule that it guards broken.
;; WEFT_SEED changes the seed, and WEFT_EFFORT multiplies the number of programs.
(require rackunit
         redex/reduction-semantics
         "refute.rkt"
         "search.rkt"
         "tick.rkt"
         "trials.rkt")

(define coverage (make-coverage interleaved))

(for ([one claims])
  (define name (name-of-claim one))
  (parameterize ([relation-coverage (list coverage)])
    (test-false (format "~a" name) (search one (* 50 (setting "WEFT_EFFORT")))))
  (for ([rule (claim-rules one)])
    (test-true (format "~a, without ~a" name rule) (refutes? (kept-trial one rule) one rule))))

(test-equal? "the rules that no trial used"
             (filter (λ (rule) (zero? (cdr rule))) (covered-cases coverage))
             '())
