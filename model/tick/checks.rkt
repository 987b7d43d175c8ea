#lang racket/base
;; Tries each guarantee on random programs, and sees it fail with each rule that it guards broken.
;; WEFT_SEED changes the seed, and WEFT_EFFORT multiplies the number of programs.
(require racket/set
         rackunit
         redex/reduction-semantics
         "refute.rkt"
         "search.rkt"
         "tick.rkt"
         "trials.rkt")

(define coverage (make-coverage interleaved))

(for ([one claims])
  (define name (name-of-claim one))
  (define attempts (* 100 (setting "WEFT_EFFORT")))
  (define programs (mutable-set))
  (parameterize ([relation-coverage (list coverage)])
    (test-false (format "~a" name)
                (search one attempts (λ (a-trial) (set-add! programs (trial-program a-trial))))))
  (test-true (format "~a meets many programs" name) (> (set-count programs) (* 0.9 attempts)))
  (for ([rule (claim-rules one)])
    (test-true (format "~a, without ~a" name rule) (refutes? (kept-trial one rule) one rule))))

(test-equal? "the rules that no trial used"
             (filter (λ (rule) (zero? (cdr rule))) (covered-cases coverage))
             '())
