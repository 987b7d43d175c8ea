#lang racket/base
;; From a list of systems to the work of a tick.
(require racket/list
         "faults.rkt"
         "signature.rkt")
(provide in-order plan)

(define (shares? these those)
  (ormap (λ (one) (memq one those)) these))

(define (unless-broken rule applies)
  (and applies (not (broken? rule))))

(define (precedes? a b)
  (or (memq (name-of a) (uses (part-of b 'order) 'after 'needs))
      (unless-broken 'before-orders (memq (name-of b) (uses (part-of a 'order) 'before)))
      (unless-broken 'emitters-first (shares? (uses a 'emit) (uses b 'in)))))

;; Takes the first listed system whose predecessors have all been taken. #f for a cycle.
(define (in-order systems)
  (define (ready? system)
    (not (ormap (λ (other) (precedes? other system)) systems)))
  (define next (findf ready? systems))
  (define others (and next (in-order (remq next systems))))
  (cond
    [(null? systems) '()]
    [else (and others (cons next others))]))

;; The types whose effects apply after this system, which is the last to send them.
(define (effects-after system systems)
  (remq* (uses (cdr (memq system systems)) 'send) (sort (uses system 'send) symbol<?)))

;; In one stage `b` opens before the pass of `a`, and has its own pass before `a` closes.
(define (may-share-stage? a b systems)
  (define (members system . heads) (map (λ (head) (part-of system head)) heads))
  (define opening (members b 'enabled 'init 'start))
  (define (looks-up? parts writer) (shares? (written writer) (uses parts 'look)))
  (not (or (unless-broken 'commands-end-a-stage (commands? (members a 'each 'finish)))
           (unless-broken 'opening-commands-start-a-stage (commands? opening))
           (unless-broken 'effects-end-a-stage (pair? (effects-after a systems)))
           (unless-broken 'events-end-a-stage (shares? (uses a 'emit) (uses b 'in)))
           (unless-broken 'lookups-end-a-stage (looks-up? (append opening (members b 'each)) a))
           (unless-broken 'lookups-precede-writes (looks-up? (members a 'each 'finish) b)))))

(define (share-a-column? a b)
  (or (shares? (written a) (append (written b) (read-in-row b)))
      (shares? (written b) (read-in-row a))))

(define (stages systems may-share?)
  (for/fold ([stages '()] #:result (reverse (map reverse stages)))
            ([system systems])
    (if (and (pair? stages) (andmap (λ (earlier) (may-share? earlier system)) (car stages)))
        (cons (cons system (car stages)) (cdr stages))
        (cons (list system) stages))))

;; Passes that share a written column, directly or through others, are one sweep.
(define (sweeps stage)
  (for/fold ([sweeps '()])
            ([placed stage])
    (define (bound? sweep)
      (ormap (λ (other) (share-a-column? (second other) (second placed))) sweep))
    (define-values (bound free) (partition bound? sweeps))
    (define fused (sort (cons placed (append* bound)) < #:key car))
    (append free (list (if (broken? 'fusion-keeps-order) (reverse fused) fused)))))

;; The reading is `serial`, with a stage for each system; `parallel`, where independent passes
;; share one; or `fused`, where those that share a column do too.
(define (plan listed reading)
  (define systems (if (broken? 'predecessors-first) listed (in-order listed)))
  (define (may-share? a b)
    (and (not (eq? reading 'serial))
         (may-share-stage? a b systems)
         (or (eq? reading 'fused) (not (share-a-column? a b)))))
  (define (work-of stage)
    (define placed (map (λ (system) (list (index-of systems system eq?) system)) stage))
    `(,@(map (λ (one) `(open ,one)) placed)
      (sweeps ,@(if (broken? 'shared-columns-fuse) (map list placed) (sweeps placed)))
      ,@(map (λ (one) `(close ,one)) placed)
      ,@(map (λ (k) `(effects ,k))
             (append-map (λ (system) (effects-after system systems)) stage))))
  `(,@(append-map work-of (stages systems may-share?)) end))
