#lang racket/base
;; What a game does to a world between ticks.
(require racket/match
         redex/reduction-semantics
         "faults.rkt"
         "language.rkt"
         "signature.rkt"
         "tick.rkt")
(provide new-world serial-steps play)

(define (new-world program)
  (term (0 (0) ,(map (λ (system) (list (name-of system) 0 #t #t)) (cdr program)) () ())))

;; Every machine that the serial reading goes through, from the first.
(define (serial-steps machine)
  (match (apply-reduction-relation serial machine)
    ['() (list machine)]
    [(list next) (cons machine (serial-steps next))]))

(define (run machine)
  (match (car (reverse (serial-steps machine)))
    [(list _ world _ _ '()) world]
    [stuck (error 'run "no rule applies to ~s" stuck)]))

;; A game is a program, its world, and the snapshot that it holds.
(define-metafunction Weft
  [(deed (any_p any_w any_held) run)
   (any_p ,(run (begin-tick (term any_p) (term any_w) 'serial)) any_held)]
  [(deed ((name p (op _ ...)) any_w any_held) command)
   (p ,(run (term (op any_w () () (command)))) any_held)]
  [(deed (any_p (any_1 ... (event ...) any_last) any_held) (emit ev n))
   (any_p (any_1 ... (event ... (ev n)) any_last) any_held)]
  [(deed (any_p (n any_store (any_1 ... (s n_state boolean _) any_2 ...) any ...) any_held)
         (switch s boolean_on))
   (any_p (n any_store (any_1 ... (s n_state boolean boolean_on) any_2 ...) any ...) any_held)]
  [(deed (any_p (n any_store (any_1 ... (s n_state _ boolean) any_2 ...) any ...) any_held)
         (reset s))
   (any_p (n any_store (any_1 ... (s n_state #t boolean) any_2 ...) any ...) any_held)]
  [(deed (any_p any_w _) snapshot) (any_p any_w any_w)]
  [(deed (any_p any_w any_held) restore) (any_p (restored any_w any_held) any_held)])

;; A snapshot is the whole world, so restoring it keeps nothing of the present.
(define-metafunction Weft
  [(restored (_ (id _ ...) _ ...) (n (_ any_table ...) any ...)) (n (id any_table ...) any ...)
   (side-condition (broken? 'ids-are-versioned))]
  [(restored (_ _ any_memories _ _) (n any_store _ any ...)) (n any_store any_memories any ...)
   (side-condition (broken? 'state-is-versioned))]
  [(restored (_ ... any_last) (any ... _)) (any ... any_last)
   (side-condition (broken? 'events-are-versioned))]
  [(restored _ any_held) any_held])

;; The world after each of the deeds.
(define (play program deeds [world (new-world program)])
  (for/fold ([game (list program world world)] [worlds '()] #:result (reverse worlds))
            ([one deeds])
    (define next (term (deed ,game ,one)))
    (values next (cons (cadr next) worlds))))
